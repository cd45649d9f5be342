// A file's own kind of pixel to eight-bit grey, or to RGB.
#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "ocr/decode/decode_image.h"

namespace idlens::ocr {

/// With the channels that the detail asks for, and no values yet.
cv::Mat blank_pixels(cv::Size size, Detail detail);

/// Lays the pixels over white paper. Their eight-bit opacities are `stride` bytes apart from row to row,
/// and `step` along a row.
void lay_over_white(cv::Mat pixels, const std::uint8_t* alpha, std::size_t stride, int step);

/// From eight-bit grey, RGB or RGBA into grey or RGB pixels of the same size.
void copy_pixels(const cv::Mat& source, cv::Mat pixels);

}  // namespace idlens::ocr
