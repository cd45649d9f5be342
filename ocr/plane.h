// A quad in OpenCV's terms, and the flat page that it is a view of.
#pragma once

#include <opencv2/core/types.hpp>

#include "ocr/quad.h"

namespace idlens::ocr {

using Corners = std::array<cv::Point2f, 4>;

Corners corners_of(const Quad& quad);

template <typename Number>
cv::Point2f project(const cv::Matx<Number, 3, 3>& homography, cv::Point2f point) {
  const cv::Point3_<Number> projected = homography * cv::Point_<Number>(point);
  return cv::Point_<Number>(projected.x, projected.y) / projected.z;
}

/// The mean lengths of opposite sides.
cv::Size2f size_of(const Quad& quad);
/// The same for a whole page or card, but with the height that a steep view has squashed or stretched put
/// back.
cv::Size2f page_size_of(const Quad& quad);

/// The plane on which a quad is a rectangle at the origin. Whole numbers are at the corners of pixels.
class Plane {
 public:
  Plane(const Quad& quad, cv::Size2f size);

  [[nodiscard]] Point to_image(cv::Point2f point) const;
  [[nodiscard]] Quad to_image(cv::Rect2f rectangle) const;
  [[nodiscard]] cv::Point2f from_image(Point point) const;
  /// Whether all of the rectangle is well short of the plane's horizon.
  [[nodiscard]] bool reaches(cv::Rect2f rectangle) const;
  [[nodiscard]] const cv::Matx33d& homography() const { return to_image_; }

 private:
  cv::Matx33d to_image_;
};

}  // namespace idlens::ocr
