#include "ocr/print/page_text.h"

#include <algorithm>

#include "mrz/printed_dates.h"
#include "ocr/quantile.h"

namespace idlens::ocr {
namespace {

/// Bounds the time spent on a page that is full of text. In capitals of line length.
constexpr float kMostRead = 2500;

std::vector<LineText> read_level_lines(const Pyramid& pyramid, const PageFrame& frame) {
  constexpr float kSteepest = 0.2F;
  std::vector<Line> lines = find_lines(frame.flatten(pyramid));
  std::erase_if(lines, [&](const Line& line) {
    const cv::Point middle = frame.image_point(line.middle());
    return !cv::Rect({}, pyramid.size()).contains(middle) ||
           (std::abs(line.direction().y) > kSteepest && line.length() > 2 * line.cap);
  });
  std::ranges::sort(lines, std::greater(), &Line::cap);
  std::vector<LineText> texts;
  float read = 0;
  // Large lines come first, and show what the print's ink is. Much fainter marks are the background's.
  constexpr float kFaintest = 0.3F;
  float clear_ink = 0;
  for (Line line : lines) {
    // One or two letters show no direction.
    if (line.length() <= 2 * line.cap) {
      const cv::Point2f middle = line.middle();
      const cv::Point2f half(line.length() / 2, 0);
      line = {middle - half, middle + half, line.cap};
    }
    if ((read += line.capitals() + 2) > kMostRead) break;
    LineText text = read_line(pyramid, frame, line, kFaintest * clear_ink);
    if (text.letters.size() >= 6 && doubt_of(text.letters) < 0.5F)
      clear_ink = clear_ink == 0 ? text.ink : std::min(clear_ink, text.ink);
    if (!text.letters.empty()) texts.push_back(std::move(text));
  }
  return texts;
}

ValueStyle style_of_values(std::span<const LineText> lines) {
  std::vector<float> caps;
  std::vector<float> inks;
  for (const bool needs_date : {true, false}) {
    for (const LineText& text : lines) {
      const bool is_clear = text.letters.size() >= 4 && doubt_of(text.letters) < 0.5F;
      if (needs_date ? mrz::find_dates(skeleton(text.letters)).empty() : !is_clear) continue;
      caps.push_back(text.line.cap);
      inks.push_back(text.ink);
    }
    if (!caps.empty()) break;
  }
  return {median(caps), median(inks)};
}

bool deserves_care(const LineText& text, const ValueStyle& values) {
  const float doubt = doubt_of(text.letters);
  const float size = text.line.cap / values.cap;
  return size > 0.7F && size < 1.7F && text.ink > 0.45F * values.ink && (doubt > 0.06F || text.runs_on) &&
         doubt < 0.3F * text.letters.size() && text.letters.size() < 40;
}

/// Where two lines meet on a row, each has read on into the other. The longer keeps a fragment of its own
/// size; otherwise each keeps to where it was found.
void settle_border(LineText& text, LineText& other) {
  const Line& line = text.line;
  const cv::Point2f direction = line.direction();
  const float from = direction.dot(other.line.start - line.start);
  const float to = direction.dot(other.line.end - line.start);
  const float own_length = line.length();
  if (text.letters.empty() || other.letters.empty() ||
      std::abs(direction.cross(other.line.middle() - line.start)) >
          0.5F * std::max(line.cap, other.line.cap)) {
    return;
  }
  const bool is_covered = from > text.letters.front().x - line.cap && to < text.letters.back().x + line.cap;
  if (is_covered && to - from < own_length &&
      other.line.cap > (other.letters.front().is_digit() ? 0.8F : 0.72F) * line.cap &&
      other.line.cap < 1.4F * line.cap) {
    other.letters.clear();
    return;
  }
  std::erase_if(text.letters, [&](const Letter& letter) {
    return (letter.x < 0 || letter.x > own_length) && (from > 0 ? letter.x > from : letter.x < to) &&
           doubt_of(other.letters) < 0.4F * other.letters.size();
  });
}

}  // namespace

PageText read_page_text(const Pyramid& pyramid, const PageFrame& frame) {
  PageText page{read_level_lines(pyramid, frame)};
  page.values = style_of_values(page.lines);
  for (LineText& text : page.lines) {
    if (deserves_care(text, page.values)) read_again(pyramid, frame, text);
  }
  std::ranges::sort(page.lines, std::greater(), [](const LineText& text) { return text.line.length(); });
  for (LineText& text : page.lines) {
    for (LineText& other : page.lines) {
      if (&text != &other) settle_border(text, other);
    }
  }
  std::erase_if(page.lines, [](const LineText& text) { return text.letters.empty(); });
  return page;
}

}  // namespace idlens::ocr
