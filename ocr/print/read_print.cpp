#include "ocr/print/read_print.h"

#include <algorithm>

#include "ocr/print/settle_field.h"

namespace idlens::ocr {
namespace {

/// Whether a page that shows its lower fields has its names beyond the frame. A strip that holds the zone
/// alone was cut on purpose.
bool has_lost_its_top(const Pyramid& pyramid, const PageFrame& frame, const Ties& ties,
                      const mrz::Document& zone) {
  const cv::Point2f surname_place(frame.size.width * 0.45F, frame.size.height * 0.36F);
  return zone.layout->widths.size() == 2 && !ties.fields.empty() && !ties.fields.contains("surname") &&
         !cv::Rect({}, pyramid.size()).contains(frame.image_point(surname_place));
}

}  // namespace

void read_print(const Pyramid& pyramid, const PageFrame& frame, std::chrono::year_month_day today,
                Face& face) {
  const PageText text = read_page_text(pyramid, frame);
  const Phrases phrases = find_phrases(text);
  face.kind = phrases.kind;
  face.marked_specimen = phrases.marked_specimen;
  if (phrases.value_cap == 0) return;

  Ties ties(phrases);
  const mrz::Document* zone = face.zone.is_credible() ? &*face.zone.document : nullptr;
  if (zone != nullptr) tie_by_zone(ties, *zone, today);
  tie_by_labels(ties);
  tie_dates_by_order(ties, zone, today);
  if (zone == nullptr || zone->layout->widths.size() == 1) {
    tie_by_card_order(ties);
  } else {
    tie_by_passport_order(ties);
  }
  for (const auto& [name, tie] : ties.fields) {
    std::optional<SettledField> settled = settle_field(name, ties, {pyramid, frame, zone, today});
    if (!settled) continue;
    face.print.push_back(std::move(settled->field));
    if (settled->cut_side && std::ranges::count(face.sides_cutting_print, settled->cut_side) == 0)
      face.sides_cutting_print.push_back(*settled->cut_side);
  }
  if (zone != nullptr && has_lost_its_top(pyramid, frame, ties, *zone))
    face.sides_cutting_print.push_back(Side::kTop);
}

}  // namespace idlens::ocr
