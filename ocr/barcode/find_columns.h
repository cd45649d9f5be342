// Tells a PDF417 symbol from other stripes, by a run of evenly spaced column edges.
#pragma once

#include <vector>

#include "ocr/barcode/find_patches.h"
#include "ocr/barcode/symbol.h"

namespace idlens::ocr {

struct Column {
  ColumnEdge edge;   ///< Some of its length.
  cv::Point2f step;  ///< To the next edge on the way to the stop pattern.
};

/// A column from each of a few bands along the patch that have a run of them.
std::vector<Column> find_columns(const Pyramid& pyramid, const Patch& patch);

/// How much the brightness falls over `gap` pixels to the right, as a share of what is usual nearby.
cv::Mat1f falls_of(const cv::Mat1b& strip, int gap);

}  // namespace idlens::ocr
