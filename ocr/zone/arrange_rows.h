// Stage 5: which layout the rows are, and where its lines begin among their cells.
#pragma once

#include <span>
#include <vector>

#include "mrz/layout.h"
#include "ocr/zone/read_rows.h"

namespace idlens::ocr {

/// The cells on either side of a line.
struct Margins {
  Sighting before;
  Sighting after;
};

struct Arrangement {
  const mrz::Layout* layout = nullptr;
  /// One for each position of the layout. A position that no row reached shows kOther.
  std::vector<SightedRow> lines;
  std::vector<Margins> margins;
  /// The probability that the lines begin in another row or column.
  float doubt = 0;
  /// Whether a layout with longer lines opens the same way. A long visa that is cut or covered after 36
  /// characters is a short visa whose every check holds.
  bool may_be_longer = false;
};

/// The likeliest of all layouts and placements, those that run out of the frame included.
Arrangement arrange_rows(std::span<const SightedRow> rows, cv::Size frame);

}  // namespace idlens::ocr
