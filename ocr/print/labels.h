// Finds the phrases of labels.tsv in a line, however badly it was read.
#pragma once

#include <string_view>
#include <vector>

#include "ocr/print/line_text.h"

namespace idlens::ocr {

struct LabelHit {
  std::string_view meaning;  ///< The first column of labels.tsv.
  int first_step = 0;
  int last_step = 0;
  float evidence = 0;  ///< Roughly, the logarithm of how much likelier the phrase is than other text.
  float misfit = 0;    ///< What each of its letters lost to the best reading, on average.
};

/// In order along the line; none overlaps another.
std::vector<LabelHit> spot_labels(const LineText& text);

}  // namespace idlens::ocr
