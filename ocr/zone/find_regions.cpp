#include "ocr/zone/find_regions.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "ocr/net/contrast.h"
#include "ocr/net/models.h"
#include "ocr/net/probability.h"

namespace idlens::ocr {
namespace {

constexpr int kStride = 8;
constexpr float kUnitPitch = 4;
constexpr float kLeastLogit = -1;
/// The smallest region worth reading, in square steps weighted by probability.
constexpr float kLeastScore = 15;

/// The network's planes.
struct Output {
  float logit;
  cv::Point2f doubled_direction;  ///< Doubling the angle makes opposite directions one.
  float log_pitch;
};

/// Runs the network in overlapping tiles, which bounds its memory on a large level.
cv::Mat4f run_finder(const cv::Mat1b& image) {
  constexpr int kTile = 80 * kStride;
  constexpr int kOverlap = 7 * kStride;
  const auto cells = [](int pixels) { return (pixels + kStride - 1) / kStride; };
  const cv::Rect frame({}, image.size());
  cv::Mat4f map(cells(image.rows), cells(image.cols));
  for (int y = 0; y < image.rows; y += kTile) {
    for (int x = 0; x < image.cols; x += kTile) {
      const cv::Rect seen =
          frame & cv::Rect(x - kOverlap, y - kOverlap, kTile + 2 * kOverlap, kTile + 2 * kOverlap);
      const cv::Mat output = finder_network().run(level_contrast(image(seen), {15, 15}));
      const cv::Rect kept =
          cv::Rect(x / kStride, y / kStride, cells(kTile), cells(kTile)) & cv::Rect({}, map.size());
      const cv::Mat source = output(kept - seen.tl() / kStride);
      cv::Mat target = map(kept);
      constexpr int kFirstFour[] = {0, 0, 1, 1, 2, 2, 3, 3};
      cv::mixChannels(&source, 1, &target, 1, kFirstFour, 4);
    }
  }
  return map;
}

Region region_around(const std::vector<cv::Point2f>& points, cv::Point2f step) {
  const Glyph axes{points.front(), step, quarter_turn(step)};
  cv::Point2f low;
  cv::Point2f high;
  for (const cv::Point2f point : points) {
    const cv::Point2f place = axes.measure(point - axes.centre);
    low = {std::min(low.x, place.x), std::min(low.y, place.y)};
    high = {std::max(high.x, place.x), std::max(high.y, place.y)};
  }
  return {axes.at((low.x + high.x) / 2, (low.y + high.y) / 2), step, cv::Size2f(high - low)};
}

struct Candidate {
  Region region;
  float score;
};

Candidate describe(const std::vector<cv::Point>& cells, const cv::Mat4f& map, int level) {
  Output sum{};
  float weight = 0;
  for (const cv::Point cell : cells) {
    const Output& output = *map.ptr<Output>(cell.y, cell.x);
    const float probability = sigmoid(output.logit);
    sum.doubled_direction += output.doubled_direction * probability;
    sum.log_pitch += output.log_pitch * probability;
    weight += probability;
  }
  const float pitch = kUnitPitch * std::exp(std::clamp(sum.log_pitch / weight, -1.F, 1.2F));
  const cv::Point2f step = halve_angle(sum.doubled_direction) * pitch;

  std::vector<cv::Point2f> points;
  points.reserve(cells.size());
  for (const cv::Point cell : cells) points.push_back(Pyramid::to_image(cell * kStride, level));
  return {region_around(points, step * (1 << level)), weight * kStride * kStride / (pitch * pitch)};
}

}  // namespace

std::vector<Region> find_regions(const Pyramid& pyramid, int level) {
  const cv::Mat4f map = run_finder(pyramid.level(level));
  cv::Mat1f logits;
  cv::extractChannel(map, logits, 0);
  cv::Mat1i labels;
  std::vector<std::vector<cv::Point>> blobs(cv::connectedComponents(logits > kLeastLogit, labels) - 1);
  for (int y = 0; y < labels.rows; ++y) {
    for (int x = 0; x < labels.cols; ++x) {
      if (labels(y, x) != 0) blobs[labels(y, x) - 1].emplace_back(x, y);
    }
  }

  std::vector<Candidate> candidates;
  candidates.reserve(blobs.size());
  for (const std::vector<cv::Point>& cells : blobs) candidates.push_back(describe(cells, map, level));
  std::ranges::sort(candidates, std::greater(), &Candidate::score);
  std::vector<Region> regions;
  for (const Candidate& candidate : candidates) {
    if (candidate.score >= kLeastScore) regions.push_back(candidate.region);
  }
  return regions;
}

}  // namespace idlens::ocr
