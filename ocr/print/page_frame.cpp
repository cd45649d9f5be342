#include "ocr/print/page_frame.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "ocr/geometry.h"
#include "ocr/plane.h"

namespace idlens::ocr {
namespace {

/// A cell's box is this many capitals high.
constexpr float kCellHeight = 1.2F;

Glyph glyph_of(const Cell& cell) {
  const auto corner = [&](int index) {
    return cv::Point2f(cell.box[index].x - 0.5F, cell.box[index].y - 0.5F);
  };
  return {(corner(0) + corner(2)) / 2, corner(1) - corner(0), (corner(3) - corner(0)) / kCellHeight};
}

/// Maps pitches, counted from the centre of the zone's first character, to the image.
cv::Matx33f zone_to_image(const Reading& zone, float reach) {
  const std::vector<Cell>& last = zone.cells.back();
  const std::vector<Cell>& first = *std::ranges::find(zone.cells, last.size(), &std::vector<Cell>::size);
  const float width = static_cast<float>(last.size() - 1);
  const cv::Point2f left = glyph_of(first.front()).centre;
  const cv::Point2f right = glyph_of(first.back()).centre;

  // Tall lettering is common in mock-ups, so only letters lower than their pitch are put down to tilt.
  Glyph axes = glyph_of(first[first.size() / 2]);
  axes.step = (right - left) / width;
  axes.down = unit(axes.down) * std::min(length(axes.down), 1.05F * length(axes.step));
  const cv::Matx33f affine(axes.step.x, axes.down.x, left.x, axes.step.y, axes.down.y, left.y, 0, 0, 1);
  if (&first == &last) return affine;

  const std::array seen = {left, right, glyph_of(last.back()).centre, glyph_of(last.front()).centre};
  const cv::Point2f drop = axes.measure(seen[2] + seen[3] - left - right) / 2;
  const std::array flat = {cv::Point2f(), cv::Point2f(width, 0), drop + cv::Point2f(width, 0), drop};
  const cv::Matx33f perspective = cv::getPerspectiveTransform(flat.data(), seen.data());
  // Lines so close together can mislead about the far end of the page.
  const auto is_sane = [&](float x) {
    return std::abs(perspective(2, 0) * x - perspective(2, 1) * reach) < 0.45F;
  };
  return is_sane(0) && is_sane(width) ? perspective : affine;
}

}  // namespace

cv::Point2f PageFrame::image_point(cv::Point2f flat) const { return project(to_image, flat); }

cv::Mat1b PageFrame::sample(const Pyramid& pyramid, cv::Point2f origin, cv::Point2f across, cv::Point2f down,
                            cv::Size grid) const {
  const cv::Matx33f from_grid =
      to_image * cv::Matx33f(across.x, down.x, origin.x, across.y, down.y, origin.y, 0, 0, 1);
  cv::Mat2f points(grid);
  for (int y = 0; y < grid.height; ++y) {
    // Plain arithmetic, which the compiler turns into vectors: this runs for every pixel of a page.
    const cv::Point3f first = from_grid * cv::Point2f(0, y);
    const cv::Point3f step = from_grid * cv::Point3f(1, 0, 0);
    auto* row = points.ptr<cv::Point2f>(y);
    for (int x = 0; x < grid.width; ++x) {
      const float scale = 1 / (first.z + step.z * x);
      row[x] = {(first.x + step.x * x) * scale, (first.y + step.y * x) * scale};
    }
  }
  const cv::Point2f middle = origin + (across * grid.width + down * grid.height) / 2;
  return pyramid.sample(points, length(image_point(middle + across) - image_point(middle)));
}

cv::Mat1b PageFrame::flatten(const Pyramid& pyramid) const {
  return sample(pyramid, {}, {1, 0}, {0, 1}, size);
}

Quad PageFrame::quad(cv::Rect2f flat) const {
  const auto corner = [&](float x, float y) {
    const cv::Point2f point = image_point({x, y});
    return Point{point.x + 0.5F, point.y + 0.5F};
  };
  return {corner(flat.x, flat.y), corner(flat.br().x, flat.y), corner(flat.br().x, flat.br().y),
          corner(flat.x, flat.br().y)};
}

FoundPage page_over(const Reading& zone) {
  // In pitches, from ICAO's sizes for a passport page, a TD2 card and a bank-sized card.
  const int columns = static_cast<int>(zone.cells.back().size());
  const bool is_card = columns <= 30;
  const float above = columns > 36 ? 28.5F : !is_card ? 23 : zone.cells.size() == 1 ? 19 : 15;
  const float height = columns > 36 ? 34.6F : !is_card ? 29.1F : 21.3F;
  const float side = columns > 36 ? 3.1F : 2.5F;
  constexpr float kMargin = 1;
  constexpr float kClearOfZone = 0.7F;
  const float scale = is_card ? 19 : 15.5F;

  const cv::Matx33f to_pitches(1 / scale, 0, -side - kMargin, 0, 1 / scale, -above - kMargin, 0, 0, 1);
  const float width = columns - 1 + 2 * side;
  const PageFrame frame{zone_to_image(zone, above) * to_pitches,
                        cv::Size2f(width + 2 * kMargin, above + kMargin - kClearOfZone) * scale};
  return {frame, frame.quad({kMargin * scale, kMargin * scale, width * scale, height * scale})};
}

}  // namespace idlens::ocr
