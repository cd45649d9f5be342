// Stage 4: what each cell of a row shows.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ocr/pyramid.h"
#include "ocr/zone/fit_rows.h"

namespace idlens::ocr {

/// The reader's classes, in order. Two more follow them.
inline constexpr std::string_view kAlphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ<";
inline constexpr int kCharacters = kAlphabet.size();
inline constexpr int kBlank = kCharacters;      ///< Nothing is printed there.
inline constexpr int kOther = kCharacters + 1;  ///< Covered, or a character outside the alphabet.
inline constexpr int kClasses = kCharacters + 2;

/// In the pixels of a flattened strip.
inline constexpr int kCellWidth = 16;
inline constexpr int kCellHeight = 24;

struct Sighting {
  Glyph glyph;
  bool in_frame = false;
  std::array<float, kClasses> probability{};
  std::uint8_t darkest = 0;
  std::uint8_t lightest = 0;
  float paper = 0;        ///< Just above or below the character, whichever is lighter.
  bool was_read = false;  ///< False for a cell that a layout needs but no row reached.

  /// The probability that no character of the alphabet shows.
  [[nodiscard]] float illegible() const { return probability[kBlank] + probability[kOther]; }
  [[nodiscard]] float legible() const { return 1 - illegible(); }
  /// mrz::kUnread for a blank or a cover.
  [[nodiscard]] char likeliest() const;
};
using SightedRow = std::vector<Sighting>;

enum class Care : std::uint8_t {
  kQuick,
  kThorough,  ///< Asks a second network too, which seldom makes the same mistake as surely.
};

SightedRow read_row(const Pyramid& pyramid, const Row& row, Care care);

/// The flattened strip that the reader is shown.
cv::Mat1b flatten_row(const Pyramid& pyramid, const Row& row);

}  // namespace idlens::ocr
