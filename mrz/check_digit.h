// ICAO's check digit: character values weighted 7, 3, 1 in turn, modulo 10.
#pragma once

#include <cstdint>
#include <string_view>

#include "mrz/layout.h"

namespace idlens::mrz {

/// Digits are themselves, A to Z are 10 to 35, and anything else is 0.
constexpr int character_value(char character) {
  if (is_digit(character)) return character - '0';
  return is_letter(character) ? character - 'A' + 10 : 0;
}

/// '0' to '9'.
char check_digit(std::string_view text);

enum class Verdict : std::uint8_t { kHolds, kBroken, kUnknown };

/// Unknown when kUnread characters leave it open.
Verdict verify(const CheckSpec& check, const Lines& lines);

}  // namespace idlens::mrz
