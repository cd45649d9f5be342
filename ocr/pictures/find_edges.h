// From an estimate of a document's outline to its real edges.
#pragma once

#include <opencv2/core/mat.hpp>

#include "ocr/pictures/estimate_outline.h"

namespace idlens::ocr {

/// The document's corners, around all its contents. The frame counts as an edge, and a side that shows none
/// stays a little outside the estimate.
Quad find_edges(const cv::Mat3b& image, const Estimate& estimate);

}  // namespace idlens::ocr
