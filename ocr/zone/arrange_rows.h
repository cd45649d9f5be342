// Stage 5: which layout the rows are, and where its lines begin among their cells.
#pragma once

#include <span>
#include <vector>

#include "mrz/layout.h"
#include "ocr/zone/read_rows.h"

namespace idlens::ocr {

struct Arrangement {
  const mrz::Layout* layout = nullptr;
  /// One for each position of the layout. A position that no row reached shows kOther.
  std::vector<SightedRow> lines;
  /// The probability that the lines begin or end elsewhere.
  float doubt = 0;
  /// How many lines go on past the layout's width.
  int overlong_lines = 0;
  /// Whether the frame hides what follows the lines, and they may be the start of longer ones.
  bool open_ended = false;
};

/// The likeliest of all layouts and placements, those that run out of the frame included.
Arrangement arrange_rows(std::span<const SightedRow> rows, cv::Size frame);

}  // namespace idlens::ocr
