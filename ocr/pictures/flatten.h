// A four-sided part of an image as an upright rectangle.
#pragma once

#include <opencv2/core/mat.hpp>

#include "ocr/plane.h"

namespace idlens::ocr {

/// With the image's channels, and white where the quad leaves the frame.
cv::Mat flatten(const cv::Mat& image, const Quad& quad, cv::Size size);

}  // namespace idlens::ocr
