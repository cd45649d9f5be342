#include "ocr/zone/line_ends.h"

#include <algorithm>

namespace idlens::ocr {
namespace {

bool shows_text(const Sighting& cell) { return cell.in_frame && cell.legible() > 0.5F; }
bool was_overlooked(const Sighting& cell) { return cell.in_frame && !cell.was_read; }

/// Whether an empty cell is lighter than the paper under most of the line.
bool is_glare(const Sighting& cell, const SightedRow& line) {
  const auto is_darker = [&](const Sighting& other) { return other.paper * 1.06F < cell.paper; };
  return std::ranges::count_if(line, is_darker) > std::ssize(line) * 3 / 4;
}

/// Whether the frame is too near to show that the cell after a line's last one is empty.
bool frame_hides(const Sighting& next, const Sighting& last, cv::Size frame) {
  const bool has_ink = next.darkest < (last.darkest + last.lightest) / 2;
  return last.in_frame && !next.in_frame && (has_ink || !last.glyph.moved(0.8F, 0).fits(frame, 0, 0));
}

}  // namespace

LineEnds inspect_line_ends(const Arrangement& arrangement, cv::Size frame) {
  LineEnds ends;
  bool all_covered = true;
  for (std::size_t index = 0; index < arrangement.lines.size(); ++index) {
    const SightedRow& line = arrangement.lines[index];
    const auto& [before, after] = arrangement.margins[index];
    ends.overlong += shows_text(before) || shows_text(after) ? 1 : 0;
    ends.unproven = ends.unproven || was_overlooked(before) || was_overlooked(after);
    ends.maybe_cut = ends.maybe_cut || (arrangement.may_be_longer && frame_hides(after, line.back(), frame));
    all_covered =
        all_covered && after.in_frame && (after.probability[kOther] > 0.5F || is_glare(after, line));
  }
  ends.unproven = ends.unproven || ends.overlong > 0 || (arrangement.may_be_longer && all_covered);
  return ends;
}

}  // namespace idlens::ocr
