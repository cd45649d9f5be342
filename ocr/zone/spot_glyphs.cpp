#include "ocr/zone/spot_glyphs.h"

#include <algorithm>

#include "ocr/net/contrast.h"
#include "ocr/net/models.h"
#include "ocr/net/probability.h"

namespace idlens::ocr {
namespace {

constexpr float kPitch = 8;
constexpr int kStride = 4;
constexpr float kLeastLogit = -0.5F;
/// Room for the largest zone with wide margins. It bounds the work on a page that is all zone-like text.
constexpr float kMostColumns = 100;
constexpr float kMostRows = 30;

/// The network's planes, for the character nearest to an output cell.
struct Output {
  float logit;
  cv::Point2f offset;
  float log_pitch;
  float log_height;
  float slant;
  cv::Point2f reversed;  ///< Logits: the text runs right to left; its foot is at the top.
};

/// The weighted sum of the cells that point at one character, in patch pixels.
struct Votes {
  cv::Point2f centre;
  cv::Vec3f shape;  ///< Log pitch, log height and slant.
  float weight = 0;
};

struct Tally {
  std::vector<Votes> characters;
  cv::Point2f reversed;
  float weight = 0;
};

Tally count_votes(const cv::Mat& map) {
  Tally tally;
  std::size_t first_nearby = 0;
  for (int y = 0; y < map.rows; ++y) {
    std::vector<Votes>& found = tally.characters;
    while (first_nearby < found.size() &&
           found[first_nearby].centre.y < found[first_nearby].weight * (y - 4) * kStride) {
      ++first_nearby;
    }
    for (int x = 0; x < map.cols; ++x) {
      const Output& output = *map.ptr<Output>(y, x);
      if (output.logit < kLeastLogit) continue;
      const float weight = sigmoid(output.logit);
      const cv::Point2f centre = (cv::Point2f(x, y) + output.offset) * kStride;
      const float radius = 0.42F * kPitch * std::exp(output.log_pitch);
      auto same = std::find_if(found.begin() + first_nearby, found.end(), [&](const Votes& votes) {
        return length(votes.centre / votes.weight - centre) < radius;
      });
      Votes& votes = same == found.end() ? found.emplace_back() : *same;
      votes.centre += centre * weight;
      votes.shape += cv::Vec3f(output.log_pitch, output.log_height, output.slant) * weight;
      votes.weight += weight;
      tally.reversed += output.reversed * weight;
      tally.weight += weight;
    }
  }
  return tally;
}

/// Whether the text runs with (1) or against (-1) each axis of the patch. Mirrored photos are rare, so
/// the two go together unless both votes are clear.
cv::Point2f directions(const Tally& tally) {
  constexpr float kClearLogit = 1;
  const auto sign = [](float reversed) { return reversed > 0 ? -1.F : 1.F; };
  const cv::Point2f votes = tally.reversed;
  if (std::min(std::abs(votes.x), std::abs(votes.y)) > kClearLogit * tally.weight)
    return {sign(votes.x), sign(votes.y)};
  return {sign(votes.x + votes.y), sign(votes.x + votes.y)};
}

}  // namespace

std::vector<Glyph> spot_glyphs(const Pyramid& pyramid, const Region& region) {
  const cv::Size size(cvCeil(std::min(region.size.width, kMostColumns) * kPitch),
                      cvCeil(std::min(region.size.height, kMostRows) * kPitch));
  const auto square_at = [&](float x, float y) {
    return region.square_at((x - size.width / 2.F) / kPitch, (y - size.height / 2.F) / kPitch);
  };
  cv::Mat2f points(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) points(y, x) = square_at(x, y).centre;
  }
  const cv::Mat1b patch = pyramid.sample(points, length(region.step) / kPitch);
  Tally tally = count_votes(spotter_network().run(level_contrast(patch, {25, 25})));

  std::ranges::stable_sort(tally.characters, std::greater(), &Votes::weight);
  const auto [forward, downward] = directions(tally);
  std::vector<Glyph> glyphs;
  for (const Votes& votes : tally.characters) {
    const Glyph square = square_at(votes.centre.x / votes.weight, votes.centre.y / votes.weight);
    const cv::Vec3f shape = votes.shape / votes.weight;
    glyphs.push_back({square.centre, square.step * (forward * std::exp(shape[0])),
                      (square.down + square.step * shape[2]) * (downward * std::exp(shape[1]))});
  }
  return glyphs;
}

}  // namespace idlens::ocr
