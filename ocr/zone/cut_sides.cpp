#include "ocr/zone/cut_sides.h"

#include <algorithm>
#include <array>

namespace idlens::ocr {
namespace {

constexpr float kDoubtAtEdge = 0.05F;

/// The side of the document that faces the edge of the frame which this glyph is furthest over.
Side side_towards_edge(const Glyph& glyph, cv::Size frame) {
  const cv::Point2f point = glyph.centre;
  const float beyond_x = std::max(-point.x, point.x - (frame.width - 1));
  const float beyond_y = std::max(-point.y, point.y - (frame.height - 1));
  const cv::Point2f outward = beyond_x > beyond_y ? cv::Point2f(point.x < frame.width / 2.F ? -1 : 1, 0)
                                                  : cv::Point2f(0, point.y < frame.height / 2.F ? -1 : 1);
  const float along = outward.dot(unit(glyph.step));
  const float down = outward.dot(unit(glyph.down));
  if (std::abs(along) > std::abs(down)) return along < 0 ? Side::kLeft : Side::kRight;
  return down < 0 ? Side::kTop : Side::kBottom;
}

}  // namespace

std::vector<Side> find_cut_sides(const Arrangement& arrangement, const LineEnds& ends, const ChosenText& text,
                                 cv::Size frame) {
  std::array<int, 4> lost{};
  const auto lost_at = [&](Side side) -> int& { return lost[static_cast<int>(side)]; };
  for (std::size_t line = 0; line < arrangement.lines.size(); ++line) {
    for (std::size_t column = 0; column < arrangement.lines[line].size(); ++column) {
      const Glyph& glyph = arrangement.lines[line][column].glyph;
      if (text.doubts[line][column] > kDoubtAtEdge && !glyph.fits(frame, 0.35F, 0.5F)) {
        ++lost_at(side_towards_edge(glyph, frame));
      }
    }
  }
  if (ends.maybe_cut) ++lost_at(Side::kRight);

  std::vector<Side> sides{Side::kLeft, Side::kRight, Side::kTop, Side::kBottom};
  std::erase_if(sides, [&](Side side) { return lost_at(side) == 0; });
  std::ranges::stable_sort(sides, std::greater(), lost_at);
  return sides;
}

}  // namespace idlens::ocr
