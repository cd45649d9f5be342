// The image at full size, half size, quarter size and so on.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

namespace idlens::ocr {

/// "Image pixels" everywhere in ocr/ are those of level 0, with whole numbers at pixel centres.
class Pyramid {
 public:
  explicit Pyramid(const cv::Mat1b& image);

  [[nodiscard]] int levels() const { return static_cast<int>(levels_.size()); }
  [[nodiscard]] const cv::Mat1b& level(int index) const { return levels_[index]; }
  [[nodiscard]] cv::Size size() const { return levels_.front().size(); }

  /// The brightness at each of these points, given in image pixels about `spacing` apart. Beyond the frame
  /// the edge repeats.
  [[nodiscard]] cv::Mat1b sample(cv::Mat2f points, float spacing) const;

  static cv::Point2f to_image(cv::Point2f point, int level);

 private:
  std::vector<cv::Mat1b> levels_;
};

}  // namespace idlens::ocr
