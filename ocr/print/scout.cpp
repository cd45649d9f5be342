#include "ocr/print/scout.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "mrz/printed_dates.h"
#include "ocr/geometry.h"
#include "ocr/print/labels.h"
#include "ocr/quantile.h"

namespace idlens::ocr {
namespace {

/// The first view suits a card that is a third of the picture's width or more, the second a smaller one.
constexpr float kViewPixels[] = {350'000, 1'400'000};
/// Bounds the time spent on a page of prose. In capitals of line length.
constexpr float kMostRead = 700;
constexpr float kLeastInk = 0.12F;
constexpr float kLeastWeight = 3;
constexpr float kAmpleWeight = 7;
/// How far a page reaches from the middle of its anchors, in capitals.
const cv::Size2f kReach(34, 22);
constexpr float kFlatCap = 14;

/// A line, the right way up, that says something which documents say.
struct Anchor {
  Line line;
  float weight;
  bool is_date;
};

std::vector<Anchor> neighbours_of(const Anchor& anchor, std::vector<Anchor> anchors) {
  std::erase_if(anchors, [&](const Anchor& other) {
    return other.line.direction().dot(anchor.line.direction()) < 0.95F ||
           length(other.line.middle() - anchor.line.middle()) >
               kReach.width * std::max(anchor.line.cap, other.line.cap);
  });
  return anchors;
}

float weight_of(std::span<const Anchor> anchors) {
  float weight = 0;
  for (const Anchor& anchor : anchors) weight += anchor.weight;
  return weight;
}

std::vector<Anchor> find_anchors(const Pyramid& pyramid, const PageFrame& view, std::vector<Line> lines) {
  // Lines about as long as a date come first.
  std::erase_if(lines, [](const Line& line) { return line.capitals() < 3.5F; });
  std::ranges::sort(lines, {}, [](const Line& line) { return std::abs(std::log(line.capitals() / 9)); });
  std::vector<Anchor> anchors;
  std::vector<Anchor> best;
  for (const bool is_turned : {false, true}) {
    float read = 0;
    for (Line line : lines) {
      if ((read += line.capitals()) > kMostRead || weight_of(best) >= kAmpleWeight) break;
      if (is_turned) std::swap(line.start, line.end);
      const LineText text = read_line(pyramid, view, line, kLeastInk);
      const bool is_date = !mrz::find_dates(skeleton(text.letters)).empty();
      const bool is_label =
          std::ranges::any_of(spot_labels(text), [](const LabelHit& hit) { return hit.evidence > 9; });
      if (!is_date && !is_label) continue;
      anchors.push_back({line, is_date ? 2.F : 1.F, is_date});
      std::vector<Anchor> group = neighbours_of(anchors.back(), anchors);
      if (weight_of(group) > weight_of(best)) best = std::move(group);
    }
    // Text that is upside down makes no anchors, so a few settle the way up.
    if (weight_of(best) >= kLeastWeight) break;
  }
  return best;
}

FoundPage page_around(std::span<const Anchor> anchors, std::span<const Line> lines, const PageFrame& view) {
  constexpr float kValueOverLabel = 1.4F;
  cv::Point2f centre;
  cv::Point2f direction;
  std::vector<float> caps;
  const bool has_date = std::ranges::any_of(anchors, &Anchor::is_date);
  for (const Anchor& anchor : anchors) {
    centre += anchor.line.middle() / static_cast<float>(anchors.size());
    direction += anchor.line.end - anchor.line.start;
    if (anchor.is_date || !has_date) caps.push_back(anchor.line.cap * (has_date ? 1 : kValueOverLabel));
  }
  const cv::Point2f step = unit(direction) * (median(caps) / kFlatCap);
  const Glyph axes{centre, step, quarter_turn(step)};

  const cv::Rect2f reach(cv::Point2f(kReach * -kFlatCap), kReach * (2 * kFlatCap));
  std::vector<cv::Point2f> ends;
  for (const Line& line : lines) {
    if (std::abs(line.direction().dot(unit(step))) < 0.95F ||
        !reach.contains(axes.measure(line.middle() - centre)))
      continue;
    ends.insert(ends.end(), {axes.measure(line.start - centre), axes.measure(line.end - centre)});
  }
  ends.emplace_back();
  const cv::Point2f margin(4 * kFlatCap, 3 * kFlatCap);
  const cv::Rect2f text = cv::Rect2f(cv::boundingRect(ends)) & reach;
  const cv::Point2f corner = axes.at(text.x - margin.x, text.y - margin.y);
  const cv::Matx33f to_view(step.x, axes.down.x, corner.x, step.y, axes.down.y, corner.y, 0, 0, 1);
  const PageFrame frame{view.to_image * to_view, text.size() + cv::Size2f(margin * 2)};
  return {frame, frame.quad({margin / 2, text.size() + cv::Size2f(margin)})};
}

}  // namespace

std::optional<FoundPage> scout_page(const Pyramid& pyramid, std::span<const Quad> taken) {
  constexpr float kLargestZoom = 2;
  // No page fits in less, and it keeps the long side within what cv::remap takes.
  constexpr int kNarrowestView = 64;
  for (const float pixels : kViewPixels) {
    const float zoom = std::min(kLargestZoom, std::sqrt(pixels / pyramid.size().area()));
    const PageFrame view{{1 / zoom, 0, 0, 0, 1 / zoom, 0, 0, 0, 1}, cv::Size2f(pyramid.size()) * zoom};
    if (std::min(view.size.width, view.size.height) < kNarrowestView) break;
    std::vector<Line> lines = find_lines(view.flatten(pyramid));
    std::erase_if(lines, [&](const Line& line) {
      const cv::Point2f point = view.image_point(line.middle());
      return is_inside({point.x, point.y}, taken);
    });
    const std::vector<Anchor> anchors = find_anchors(pyramid, view, lines);
    if (weight_of(anchors) >= 2) return page_around(anchors, lines, view);
    // A further side is as large as the first.
    if (zoom > 0.7F || (!taken.empty() && area_of(taken.front()) > 0.1 * pyramid.size().area())) break;
  }
  return std::nullopt;
}

}  // namespace idlens::ocr
