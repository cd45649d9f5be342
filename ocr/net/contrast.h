// What every network is given in place of raw brightness.
#pragma once

#include <opencv2/core/mat.hpp>

namespace idlens::ocr {

/// Each pixel's difference from its neighbourhood, over the usual difference there: -5 to 5, and the same
/// in sun and shade. models/samples.py has its twin.
cv::Mat1f level_contrast(const cv::Mat1b& image, cv::Size window);

}  // namespace idlens::ocr
