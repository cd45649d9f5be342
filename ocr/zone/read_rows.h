// Stage 4: what each cell of a row shows.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ocr/zone/fit_rows.h"
#include "ocr/zone/pyramid.h"

namespace idlens::ocr {

/// The reader's classes, in order. Two more follow them.
inline constexpr std::string_view kAlphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ<";
inline constexpr int kCharacters = kAlphabet.size();
inline constexpr int kBlank = kCharacters;      ///< Nothing is printed there.
inline constexpr int kOther = kCharacters + 1;  ///< Covered, or a character outside the alphabet.
inline constexpr int kClasses = kCharacters + 2;

struct Sighting {
  Glyph glyph;
  bool in_frame = false;
  std::array<float, kClasses> probability{};
  std::uint8_t darkest = 0;
  std::uint8_t lightest = 0;

  /// The probability that a character of the alphabet is there.
  [[nodiscard]] float legible() const { return 1 - probability[kBlank] - probability[kOther]; }
};
using SightedRow = std::vector<Sighting>;

SightedRow read_row(const Pyramid& pyramid, const Row& row);

/// The rows turned over or mirrored so that they read best, for when the spotter got that wrong.
std::vector<Row> turn_to_read(const Pyramid& pyramid, std::span<const Row> rows);

/// The flattened strip that the reader is shown.
cv::Mat1b flatten_row(const Pyramid& pyramid, const Row& row);

}  // namespace idlens::ocr
