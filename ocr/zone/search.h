// Runs the stages over an image, and decides what to try again.
#pragma once

#include <chrono>
#include <opencv2/core/mat.hpp>

#include "ocr/reading.h"

namespace idlens::ocr {

/// Goes from coarse to fine, and no further than it must. The boxes are in this image's pixels.
Reading search_for_zone(const cv::Mat1b& image, std::chrono::year_month_day today);

}  // namespace idlens::ocr
