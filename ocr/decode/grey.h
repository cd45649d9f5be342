// Colour and transparency to grey.
#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace idlens::ocr {

/// Lays the pixels over white paper. Their eight-bit opacities are `stride` bytes apart from row to row,
/// and `step` along a row.
void lay_over_white(cv::Mat1b grey, const std::uint8_t* alpha, std::size_t stride, int step);

/// From eight-bit grey, RGB or RGBA into the pixels of `grey`, which must be of the same size.
void to_grey(const cv::Mat& colours, cv::Mat1b grey);

}  // namespace idlens::ocr
