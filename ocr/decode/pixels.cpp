#include "ocr/decode/pixels.h"

#include <opencv2/imgproc.hpp>

namespace idlens::ocr {

cv::Mat blank_pixels(cv::Size size, Detail detail) {
  return {size, detail == Detail::kColour ? CV_8UC3 : CV_8UC1};
}

void lay_over_white(cv::Mat pixels, const std::uint8_t* alpha, std::size_t stride, int step) {
  const int channels = pixels.channels();
  for (int y = 0; y < pixels.rows; ++y, alpha += stride) {
    std::uint8_t* values = pixels.ptr(y);
    for (int x = 0, width = pixels.cols; x < width; ++x) {
      const int opacity = alpha[step * x];
      if (opacity == 255) continue;
      for (int i = channels * x; i < channels * (x + 1); ++i)
        values[i] = 255 - (255 - values[i]) * opacity / 255;
    }
  }
}

void copy_pixels(const cv::Mat& source, cv::Mat pixels) {
  if (source.channels() == pixels.channels()) return source.copyTo(pixels);
  cv::cvtColor(source, pixels,
               pixels.channels() == 1   ? cv::COLOR_RGB2GRAY
               : source.channels() == 1 ? cv::COLOR_GRAY2RGB
                                        : cv::COLOR_RGBA2RGB);
  if (source.channels() == 4) lay_over_white(pixels, source.data + 3, source.step, 4);
}

}  // namespace idlens::ocr
