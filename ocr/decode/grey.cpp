#include "ocr/decode/grey.h"

#include <opencv2/imgproc.hpp>

namespace idlens::ocr {

void lay_over_white(cv::Mat1b grey, const std::uint8_t* alpha, std::size_t stride, int step) {
  for (int y = 0; y < grey.rows; ++y, alpha += stride) {
    std::uint8_t* pixels = grey[y];
    for (int x = 0, width = grey.cols; x < width; ++x) {
      if (alpha[step * x] != 255) pixels[x] = 255 - (255 - pixels[x]) * alpha[step * x] / 255;
    }
  }
}

void to_grey(const cv::Mat& colours, cv::Mat1b grey) {
  if (colours.channels() == 1) return colours.copyTo(grey);
  cv::cvtColor(colours, grey, cv::COLOR_RGB2GRAY);
  if (colours.channels() == 4) lay_over_white(grey, colours.data + 3, colours.step, 4);
}

}  // namespace idlens::ocr
