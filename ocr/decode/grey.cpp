#include "ocr/decode/grey.h"

#include <opencv2/imgproc.hpp>

namespace idlens::ocr {

void to_grey(const cv::Mat& colours, cv::Mat1b grey) {
  if (colours.channels() == 1) return colours.copyTo(grey);
  const bool has_alpha = colours.channels() == 4;
  cv::cvtColor(colours, grey, has_alpha ? cv::COLOR_RGBA2GRAY : cv::COLOR_RGB2GRAY);
  for (int y = 0; has_alpha && y < grey.rows; ++y) {
    const std::uint8_t* source = colours.ptr(y);
    std::uint8_t* pixels = grey[y];
    for (int x = 0, width = grey.cols; x < width; ++x) pixels[x] = over_white(pixels[x], source[4 * x + 3]);
  }
}

}  // namespace idlens::ocr
