#include "ocr/pictures/find_edges.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "ocr/pictures/flatten.h"

namespace idlens::ocr {
namespace {

// Lengths are in pixels of a flat view, in which the estimate's longer side is kLength.
constexpr int kLength = 256;
constexpr int kMargin = 80;
constexpr int kRoughMargin = 170;
constexpr int kMostInside = 40;
constexpr int kMostSlant = 20;  // From a side's middle to its ends.
constexpr int kSpare = 8;
constexpr int kRoughSpare = 16;
constexpr std::size_t kLinesPerSide = 6;

/// In levels of a channel. A stronger step counts no more, or bold print would outweigh a pale edge.
constexpr float kClearStep = 10;
constexpr float kSupportOfEstimate = 0.5F;
/// Passport pages and TD2 cards, and bank-sized cards.
constexpr float kNarrowestShape = 1.38F;
constexpr float kWidestShape = 1.62F;

/// One side's surroundings, turned so that the side runs along the rows.
struct SideView {
  cv::Mat1f steps;  ///< From 0 to 1: how clearly an edge runs along the row at each pixel.
  cv::Range span;   ///< The estimate's columns.
};

struct Line {
  float middle = 0;  ///< Its row at the middle column of the view.
  float slope = 0;
  float support = 0;
  bool shows = true;
};

cv::Mat1f steps_of(const cv::Mat3b& view, const cv::Mat1b& in_frame) {
  const cv::Matx31f difference(-1, 0, 1);
  cv::Mat3f steps;
  cv::filter2D(view, steps, CV_32F, difference);
  cv::blur(steps, steps, {3, 1});
  cv::Mat1f flat = steps.reshape(1);
  for (float& step : flat) step /= std::abs(step) + kClearStep;
  // Texture cancels out along a line, and an edge does not.
  cv::blur(steps, steps, {15, 1});
  cv::Mat1f clarity;
  cv::transform(steps.mul(steps), clarity, cv::Matx13f::all(0.5F));
  cv::sqrt(clarity, clarity);
  cv::Mat1f frame;
  cv::filter2D(in_frame, frame, CV_32F, difference / 255.F);
  return cv::max(cv::Mat1f(cv::min(clarity, 1)), cv::Mat1f(cv::abs(frame) * 0.9));
}

float support_of(const cv::Mat1f& steps, const Line& line, float from, float to) {
  constexpr int kSamples = 48;
  float sum = 0;
  for (int i = 0; i < kSamples; ++i) {
    const float x = std::lerp(from, to, (i + 0.5F) / kSamples);
    const cv::Point pixel(cvFloor(x), cvFloor(line.middle + line.slope * (x - steps.cols / 2.F)));
    if (pixel.inside({{}, steps.size()})) sum += steps(pixel);
  }
  return sum / kSamples;
}

/// The clearest lines whose middles are in these rows, no two of them close together.
std::vector<Line> lines_in(const SideView& side, cv::Range rows) {
  std::vector<Line> all;
  for (int row = rows.start; row < rows.end; ++row) {
    Line& best = all.emplace_back(Line{row + 0.5F});
    for (int slant = -kMostSlant; slant <= kMostSlant; ++slant) {
      Line line{row + 0.5F, 2.F * slant / kLength};
      line.support = support_of(side.steps, line, side.span.start, side.span.end);
      if (line.support > best.support) best = line;
    }
  }
  std::ranges::sort(all, std::greater(), &Line::support);
  std::vector<Line> lines;
  for (const Line& line : all) {
    const auto is_close = [&](const Line& other) { return std::abs(other.middle - line.middle) < 4; };
    if (lines.size() < kLinesPerSide && std::ranges::none_of(lines, is_close)) lines.push_back(line);
  }
  return lines;
}

class EdgeSearch {
 public:
  EdgeSearch(const cv::Mat3b& view, const cv::Mat1b& in_frame, cv::Rect estimate, bool is_rough)
      : estimate_(estimate),
        is_rough_(is_rough),
        level_{steps_of(view, in_frame), {estimate.x, estimate.br().x}},
        upright_{steps_of(view.t(), in_frame.t()), {estimate.y, estimate.br().y}} {}

  /// The corners, clockwise from the top left.
  [[nodiscard]] std::array<cv::Point2f, 4> run(cv::Rect contents) const {
    const auto [tops, bottoms] = candidates(level_, upright_.span, {contents.y, contents.br().y});
    const auto [lefts, rights] = candidates(upright_, level_.span, {contents.x, contents.br().x});
    std::array<cv::Point2f, 4> best;
    float most = -1e9F;
    for (const Line& top : tops) {
      for (const Line& bottom : bottoms) {
        for (const Line& left : lefts) {
          for (const Line& right : rights) {
            const std::array corners{meet(top, left), meet(top, right), meet(bottom, right),
                                     meet(bottom, left)};
            const float score = support(level_, top, corners[0].x, corners[1].x) +
                                support(level_, bottom, corners[3].x, corners[2].x) +
                                support(upright_, left, corners[0].y, corners[3].y) +
                                support(upright_, right, corners[1].y, corners[2].y) -
                                oddness(top, right, bottom, left);
            if (score > most) std::tie(most, best) = std::pair(score, corners);
          }
        }
      }
    }
    return best;
  }

 private:
  /// The lines for the side before the estimate's rows, and for the side after them.
  [[nodiscard]] std::array<std::vector<Line>, 2> candidates(const SideView& side, cv::Range estimate,
                                                            cv::Range contents) const {
    const int spare = is_rough_ ? kRoughSpare : kSpare;
    const int inside = std::min(kMostInside, estimate.size() / 3) * (is_rough_ ? 2 : 1);
    std::array lines{lines_in(side, {0, std::min(estimate.start + inside, contents.start)}),
                     lines_in(side, {std::max(estimate.end - inside, contents.end), side.steps.rows})};
    lines[0].push_back({.middle = 1.F * (std::min(estimate.start, contents.start) - spare), .shows = false});
    lines[1].push_back({.middle = 1.F * (std::max(estimate.end, contents.end) + spare), .shows = false});
    return lines;
  }

  [[nodiscard]] cv::Point2f meet(const Line& level, const Line& upright) const {
    const cv::Point2f centre(level_.steps.cols / 2.F, level_.steps.rows / 2.F);
    const float x = (upright.middle + upright.slope * (level.middle - level.slope * centre.x - centre.y)) /
                    (1 - upright.slope * level.slope);
    return {x, level.middle + level.slope * (x - centre.x)};
  }

  static float support(const SideView& side, const Line& line, float from, float to) {
    return line.shows ? support_of(side.steps, line, from, to) : kSupportOfEstimate;
  }

  /// How far the four sides are from the estimate, and from the shape of a document.
  [[nodiscard]] float oddness(const Line& top, const Line& right, const Line& bottom,
                              const Line& left) const {
    const cv::Size2f size(right.middle - left.middle, bottom.middle - top.middle);
    if (size.width < kMostInside || size.height < kMostInside / 2.F) return 1e6F;
    // Some licences are printed upright.
    const float shape =
        estimate_.height > 1.1F * estimate_.width ? size.height / size.width : size.width / size.height;
    float sum = 4 * std::abs(std::log(shape / std::clamp(shape, kNarrowestShape, kWidestShape)));
    // To take in some of the desk is a lesser fault than to cut the document.
    sum += 3 * (std::max(0.F, 1 - size.width / estimate_.width) +
                std::max(0.F, 1 - size.height / estimate_.height));
    for (const float offset : {estimate_.y - top.middle, right.middle - estimate_.br().x,
                               bottom.middle - estimate_.br().y, estimate_.x - left.middle})
      sum += std::abs(offset) / kLength * (is_rough_ ? 0.25F : 1.2F);
    return sum + 0.5F * (std::abs(top.slope) + std::abs(right.slope) + std::abs(bottom.slope) +
                         std::abs(left.slope));
  }

  cv::Rect estimate_;
  bool is_rough_;
  SideView level_;
  SideView upright_;
};

}  // namespace

Quad find_edges(const cv::Mat3b& image, const Estimate& estimate) {
  const cv::Size2f sides = estimate.is_rough ? size_of(estimate.outline) : page_size_of(estimate.outline);
  const cv::Size size = sides * (kLength / std::max(sides.width, sides.height));
  const int margin = estimate.is_rough ? kRoughMargin : kMargin;
  const cv::Point corner(margin, margin);
  const cv::Rect area(-corner, size + cv::Size(corner * 2));
  if (size.empty() || !Plane(estimate.outline, size).reaches(area)) return estimate.outline;
  const Quad surroundings = Plane(estimate.outline, size).to_image(area);
  const Plane plane(surroundings, area.size());

  std::vector<cv::Point2f> kept{cv::Point2f(area.size() / 2)};
  for (const Quad& box : estimate.contents) {
    for (const Point point : box) kept.push_back(plane.from_image(point));
  }
  cv::Mat1b in_frame(area.size(), 0);
  cv::warpPerspective(
      cv::Mat1b(1, 1, 255), in_frame,
      cv::Matx33d(1.0 / image.cols, 0, -0.5, 0, 1.0 / image.rows, -0.5, 0, 0, 1) * plane.homography(),
      area.size(), cv::INTER_NEAREST | cv::WARP_INVERSE_MAP);
  const EdgeSearch search(flatten(image, surroundings, area.size()), in_frame, {corner, size},
                          estimate.is_rough);
  Quad edges;
  std::ranges::transform(search.run(cv::boundingRect(kept) & cv::Rect({}, area.size())), edges.begin(),
                         [&](cv::Point2f point) { return plane.to_image(point); });
  return edges;
}

}  // namespace idlens::ocr
