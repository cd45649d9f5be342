#include "ocr/plane.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace idlens::ocr {
namespace {

Corners corners_of(cv::Rect2f box) { return {box.tl(), {box.br().x, box.y}, box.br(), {box.x, box.br().y}}; }

}  // namespace

Corners corners_of(const Quad& quad) {
  Corners corners;
  std::ranges::transform(quad, corners.begin(), [](Point point) { return cv::Point2f(point.x, point.y); });
  return corners;
}

cv::Size2f size_of(const Quad& quad) {
  const Corners corners = corners_of(quad);
  const auto side = [&](int from, int to) { return cv::norm(corners[to] - corners[from]); };
  return cv::Size2d(side(0, 1) + side(3, 2), side(0, 3) + side(1, 2)) / 2.0;
}

cv::Size2f page_size_of(const Quad& quad) {
  constexpr float kUsualShape = 1.5F;  // Between a passport page and a bank-sized card.
  const cv::Size2f size = size_of(quad);
  return std::abs(size.aspectRatio() - kUsualShape) < 0.25F
             ? size
             : cv::Size2f(size.width, size.width / kUsualShape);
}

Plane::Plane(const Quad& quad, cv::Size2f size)
    : to_image_(
          cv::getPerspectiveTransform(corners_of(cv::Rect2f({}, size)).data(), corners_of(quad).data())) {}

Point Plane::to_image(cv::Point2f point) const {
  const cv::Point2f projected = project(to_image_, point);
  return {projected.x, projected.y};
}

Quad Plane::to_image(cv::Rect2f rectangle) const {
  Quad quad;
  std::ranges::transform(corners_of(rectangle), quad.begin(),
                         [&](cv::Point2f corner) { return to_image(corner); });
  return quad;
}

cv::Point2f Plane::from_image(Point point) const { return project(to_image_.inv(), {point.x, point.y}); }

bool Plane::reaches(cv::Rect2f rectangle) const {
  return std::ranges::all_of(corners_of(rectangle),
                             [&](cv::Point2d corner) { return (to_image_ * corner).z > 0.2; });
}

}  // namespace idlens::ocr
