#include "ocr/quad.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "ocr/plane.h"

namespace idlens::ocr {

bool is_inside(Point point, std::span<const Quad> outlines) {
  return std::ranges::any_of(outlines, [&](const Quad& outline) {
    return cv::pointPolygonTest(corners_of(outline), {point.x, point.y}, false) > 0;
  });
}

double area_of(const Quad& outline) { return cv::contourArea(corners_of(outline)); }

}  // namespace idlens::ocr
