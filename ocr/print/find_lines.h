// A picture to the lines of text in it.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace idlens::ocr {

/// Text of one size, at any angle. Which of its ends it starts from is not known: `start` is the left one.
struct Line {
  cv::Point2f start;  ///< Half way up the capitals, like `end`.
  cv::Point2f end;
  float cap = 0;  ///< The height of its capitals.
};

/// Finds capitals of 4 to 24 pixels.
std::vector<Line> find_lines(const cv::Mat1b& image);

}  // namespace idlens::ocr
