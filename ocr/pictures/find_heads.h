// Finds upright, frontal human faces with the Viola-Jones cascade from OpenCV's data package.
// OpenCV's own detector is not used: it would add its neural network module and protobuf to every start.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace idlens::ocr {

struct Head {
  cv::Rect2f box;  ///< A square from the forehead to the chin.
  int votes = 0;   ///< The windows that saw it. Other things get a few at most.
};

/// Any number of threads may call it at once.
std::vector<Head> find_heads(const cv::Mat1b& image, float smallest);

}  // namespace idlens::ocr
