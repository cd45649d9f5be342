// A picture to the lines of text in it.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "ocr/geometry.h"

namespace idlens::ocr {

/// Text of one size, at any angle. Which of its ends it starts from is not known: `start` is the left one.
struct Line {
  cv::Point2f start;  ///< Half way up the capitals, like `end`.
  cv::Point2f end;
  float cap = 0;  ///< The height of its capitals.

  [[nodiscard]] cv::Point2f middle() const { return (start + end) / 2; }
  [[nodiscard]] cv::Point2f direction() const { return unit(end - start); }
  [[nodiscard]] float length() const { return ocr::length(end - start); }
  /// Its length in the heights of its capitals.
  [[nodiscard]] float capitals() const { return length() / cap; }
};

/// Finds capitals of 4 to 24 pixels.
std::vector<Line> find_lines(const cv::Mat1b& image);

}  // namespace idlens::ocr
