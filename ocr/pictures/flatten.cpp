#include "ocr/pictures/flatten.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace idlens::ocr {

cv::Mat flatten(const cv::Mat& image, const Quad& quad, cv::Size size) {
  const cv::Rect window =
      (cv::boundingRect(corners_of(quad)) + cv::Size(2, 2) - cv::Point(1, 1)) & cv::Rect({}, image.size());
  // Warping alone would alias, so the window is first shrunk by a whole factor, which is quick.
  constexpr int kLongestWarped = 30000;
  const int factor = std::max(cvFloor(size_of(quad).width / size.width),
                              1 + std::max(window.width, window.height) / kLongestWarped);
  const cv::Size shrunk_size = window.size() / factor;
  if (shrunk_size.empty()) return {size, image.type(), cv::Scalar::all(255)};
  cv::Mat shrunk;
  cv::resize(image(cv::Rect(window.tl(), shrunk_size * factor)), shrunk, shrunk_size, 0, 0, cv::INTER_AREA);

  const double scale = 1.0 / factor;
  const cv::Matx33d to_shrunk(scale, 0, -window.x * scale - 0.5, 0, scale, -window.y * scale - 0.5, 0, 0, 1);
  const cv::Matx33d from_centres(1, 0, 0.5, 0, 1, 0.5, 0, 0, 1);
  cv::Mat flat;
  cv::warpPerspective(shrunk, flat, to_shrunk * Plane(quad, size).homography() * from_centres, size,
                      cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_CONSTANT, cv::Scalar::all(255));
  return flat;
}

}  // namespace idlens::ocr
