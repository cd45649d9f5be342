#include "ocr/pictures/estimate_outline.h"

#include <algorithm>

#include "ocr/barcode/read_barcode.h"
#include "ocr/print/page_frame.h"

namespace idlens::ocr {
namespace {

std::optional<Estimate> outline_of(const Face& face) {
  if (face.zone.is_credible() || face.zone.verdict == Verdict::kCropped) {
    Estimate estimate{page_over(face.zone).outline};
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
