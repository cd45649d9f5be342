#include "ocr/pictures/estimate_outline.h"

#include <algorithm>

#include "ocr/pictures/flatten.h"
#include "ocr/zone/geometry.h"

namespace idlens::ocr {
namespace {

/// Other print can pass for a zone that is in doubt, but it holds no two checks.
bool is_real(const Reading& zone) {
  return zone.document && !zone.cells.empty() &&
         (zone.verdict != Verdict::kUncertain ||
          std::ranges::count(zone.document->checks, true, &mrz::Check::passed) >= 2);
}

/// By ICAO's sizes for a passport page, a TD2 card and a bank-sized card, with no regard to perspective.
Quad page_around(const Reading& zone) {
  const std::vector<Cell>& line = zone.cells.back();
  const auto centre = [](const Cell& cell) {
    return (corners_of(cell.box)[0] + corners_of(cell.box)[2]) / 2;
  };
  const Corners middle = corners_of(line[line.size() / 2].box);
  const cv::Point2f step = (centre(line.back()) - centre(line.front())) / (line.size() - 1.F);
  // A cell is 1.2 pitches high, unless tilt has squashed it.
  const cv::Point2f down = middle[3] - middle[0];
  const Glyph axes{(centre(line.front()) + centre(line.back())) / 2, step,
                   unit(down) * std::min(length(step), length(down) / 1.2F)};
  // In pitches of 2.54 mm.
  const cv::Size2f page = line.size() > 36   ? cv::Size2f(49.2F, 34.6F)
                          : line.size() > 30 ? cv::Size2f(41.3F, 29.1F)
                                             : cv::Size2f(33.7F, 21.3F);
  const float below = line.size() > 30 ? 3.7F : 2.9F;
  const auto corner = [&](float x, float y) {
    const cv::Point2f point = axes.at(x * page.width, below + y * page.height);
    return Point{point.x, point.y};
  };
  return {corner(-0.5F, -1), corner(0.5F, -1), corner(0.5F, 0), corner(-0.5F, 0)};
}

/// A bank-sized card with the barcode at its middle.
Quad card_around(const Quad& barcode) {
  const cv::Size2f size = size_of(barcode);
  const cv::Size2f card(1.2F * size.width, 0.76F * size.width);
  return Plane(barcode, size).to_image(cv::Rect2f(cv::Point2f((size - card) / 2.F), card));
}

std::optional<Estimate> outline_of(const Face& face) {
  if (is_real(face.zone)) {
    Estimate estimate{face.outline.value_or(page_around(face.zone))};
    for (const std::vector<Cell>& line : face.zone.cells) {
      for (const Cell& cell : line) estimate.contents.push_back(cell.box);
    }
    return estimate;
  }
  if (!face.barcode.empty()) {
    if (const std::optional<Quad>& box = face.barcode.front().box)
      return Estimate{card_around(*box), true, {*box}};
  }
  if (face.outline) return Estimate{*face.outline, true};
  return std::nullopt;
}

}  // namespace

std::optional<Estimate> estimate_outline(const Face& face, float scale) {
  std::optional<Estimate> estimate = outline_of(face);
  if (!estimate) return std::nullopt;
  for (const ReadField& field : face.print) {
    if (field.box && field.confidence != Confidence::kLow) estimate->contents.push_back(*field.box);
  }
  const auto rescale = [&](Quad& box) {
    for (Point& corner : box) corner = {corner.x * scale, corner.y * scale};
  };
  rescale(estimate->outline);
  std::ranges::for_each(estimate->contents, rescale);
  return estimate;
}

}  // namespace idlens::ocr
