#include "ocr/quad.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace idlens::ocr {
namespace {

std::array<cv::Point2f, 4> polygon_of(const Quad& quad) {
  return {{{quad[0].x, quad[0].y}, {quad[1].x, quad[1].y}, {quad[2].x, quad[2].y}, {quad[3].x, quad[3].y}}};
}

}  // namespace

bool is_inside(Point point, std::span<const Quad> outlines) {
  return std::ranges::any_of(outlines, [&](const Quad& outline) {
    return cv::pointPolygonTest(polygon_of(outline), {point.x, point.y}, false) > 0;
  });
}

double area_of(const Quad& outline) { return cv::contourArea(polygon_of(outline)); }

}  // namespace idlens::ocr
