#include "ocr/zone/read_text.h"

#include <utility>

#include "ocr/reading.h"
#include "ocr/zone/compare_shapes.h"

namespace idlens::ocr {
namespace {

constexpr float kDoubtBeyondRepair = 0.3F;

std::vector<cv::Mat1b> strips_of(const Pyramid& pyramid, const Arrangement& arrangement) {
  std::vector<cv::Mat1b> strips;
  for (const SightedRow& line : arrangement.lines) {
    Row row;
    for (const Sighting& cell : line) row.push_back(cell.glyph);
    strips.push_back(flatten_row(pyramid, row));
  }
  return strips;
}

}  // namespace

ZoneText read_text(const Pyramid& pyramid, std::span<const Row> rows, std::chrono::year_month_day today,
                   Care care) {
  ZoneText zone;
  for (const Row& row : rows) zone.rows.push_back(read_row(pyramid, row, care));
  Arrangement& arrangement = zone.arrangement = arrange_rows(zone.rows, pyramid.size());
  const auto choose = [&] { zone.text = choose_text(*arrangement.layout, arrangement.lines, today); };
  choose();
  const mrz::Layout* identified = mrz::identify_layout(zone.text.lines);
  if (identified == nullptr) return zone;

  zone.is_identified = true;
  if (std::exchange(arrangement.layout, identified) != identified) choose();
  if (zone.text.doubt > kMostDoubt / 20 && zone.text.doubt < kDoubtBeyondRepair) {
    compare_shapes(strips_of(pyramid, arrangement), zone.text, arrangement.lines);
    choose();
  }
  return zone;
}

}  // namespace idlens::ocr
