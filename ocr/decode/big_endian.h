// Takes fields off the front of some bytes. Each function throws a DecodeFailure when too few are left.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "ocr/decode/codecs.h"

namespace idlens::ocr {

inline std::string_view take_bytes(std::string_view& bytes, std::uint64_t size) {
  require_intact(size <= bytes.size());
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

inline std::uint64_t take_number(std::string_view& bytes, std::uint64_t size) {
  std::uint64_t number = 0;
  for (const unsigned char byte : take_bytes(bytes, size)) number = number << 8 | byte;
  return number;
}

}  // namespace idlens::ocr
