#include "ocr/net/contrast.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace idlens::ocr {

cv::Mat1f level_contrast(const cv::Mat1b& image, cv::Size window) {
  constexpr float kNoiseFloor = 1.5F;
  static constexpr float kLimit = 5;
  const auto average = [&](const cv::Mat1f& values) {
    cv::Mat1f mean;
    cv::blur(values, mean, window, {-1, -1}, cv::BORDER_REPLICATE);
    return mean;
  };
  cv::Mat1f detail;
  image.convertTo(detail, CV_32F);
  detail -= average(detail);
  const cv::Mat1f spread = average(cv::abs(detail));
  std::transform(detail[0], detail[0] + detail.total(), spread[0], detail[0], [](float value, float usual) {
    return std::min(kLimit, std::max(-kLimit, value / (usual + kNoiseFloor)));
  });
  return detail;
}

}  // namespace idlens::ocr
