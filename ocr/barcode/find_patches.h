// The quick search that every image gets: for patches of dense, parallel bars.
#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

#include "ocr/pyramid.h"

namespace idlens::ocr {

/// A parallelogram in image pixels. Which of its ends is the start is not known yet.
struct Patch {
  cv::Point2f centre;
  cv::Point2f along;   ///< From the centre to the middle of one end.
  cv::Point2f across;  ///< From the centre to the middle of one side, parallel to the bars.
  float strength = 0;  ///< How much it looks like a PDF417 symbol, whatever its size.
};

/// Strongest first.
std::vector<Patch> find_patches(const Pyramid& pyramid);

}  // namespace idlens::ocr
