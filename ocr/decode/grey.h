// Colour and transparency to grey.
#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace idlens::ocr {

/// The brightness of a pixel laid over white paper.
constexpr std::uint8_t over_white(int grey, int alpha) { return 255 - (255 - grey) * alpha / 255; }

/// From eight-bit grey, RGB or RGBA into the pixels of `grey`, which must be of the same size.
void to_grey(const cv::Mat& colours, cv::Mat1b grey);

}  // namespace idlens::ocr
