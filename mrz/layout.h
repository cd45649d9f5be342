// The shapes of machine readable zones: which character may stand where, and what it means.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace idlens::mrz {

using Lines = std::vector<std::string>;

inline constexpr char kFiller = '<';
/// Stands for a character that is covered or outside the frame.
inline constexpr char kUnread = '?';

/// Zero-based run of characters on one line.
struct Span {
  int line = 0;
  int start = 0;
  int length = 0;
};

/// What a position may hold. Every class also allows the filler.
enum class CharClass : std::uint8_t { kAlphanumeric, kLetter, kDigit, kSex, kFillerOnly };

bool allows(CharClass char_class, char character);

/// Immutable, so any thread may use it.
struct Layout {
  std::string_view name;        ///< As the result gives it: "TD3", "FR-ID".
  std::span<const int> widths;  ///< Characters on each line.
};

/// Every layout, national variants included.
std::span<const Layout> layouts();

/// The layout that these lines have, by their lengths and opening characters; null when none does.
const Layout* identify_layout(const Lines& lines);

CharClass char_class_at(const Layout& layout, int line, int column);

}  // namespace idlens::mrz
