// Colour pixels to a JPEG file.
#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace idlens::ocr {

/// The bytes of a JPEG file with no metadata.
std::string encode_jpeg(const cv::Mat3b& rgb);

}  // namespace idlens::ocr
