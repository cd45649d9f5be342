#include "ocr/barcode/find_patches.h"

#include <algorithm>
#include <cstdint>
#include <opencv2/core.hpp>
#include <optional>

#include "ocr/geometry.h"

namespace idlens::ocr {
namespace {

constexpr int kTile = 16;
/// Of a tile, the rows that are looked at. Even steps could fall in with the symbol's rows.
constexpr int kRows[] = {1, 6, 11, 12};
/// The bars of a symbol that can be read still show at half size, so a large level 0 is passed over.
constexpr std::size_t kLargestFullSize = 1'000'000;
constexpr std::size_t kLargestLevel = 16'000'000;

constexpr float kLeastStripes = 0.05F;
constexpr float kLeastCoherence = 0.2F;
/// Lines with no rows across them: a one-dimensional barcode, or an edge.
constexpr float kMostCoherence = 0.95F;
constexpr float kLeastAlignment = 0.75F;  // The cosine of twice the angle between two tiles' bars.
constexpr std::size_t kFewestTiles = 14;
constexpr float kLeastStrength = 0.035F;
constexpr float kShortestInTiles = 9;

/// The structure tensor of one tile, as a vector at twice the angle of the gradients. Its length is their
/// size as a share of the brightness, and zero where they have no common direction.
cv::Vec2f stripes_of(const cv::Mat1b& level, cv::Point corner) {
  int brightness = 0;
  int falling_squared = 0;
  int rising_squared = 0;
  int product = 0;
  for (const int y : kRows) {
    const std::uint8_t* upper = &level(corner.y + y, corner.x);
    const std::uint8_t* lower = &level(corner.y + y + 1, corner.x);
#pragma GCC unroll 1  // Unrolled, it is no longer vectorised.
    for (int x = 0; x < kTile; ++x) {
      const auto falling = static_cast<std::int16_t>(lower[x + 1] - upper[x]);
      const auto rising = static_cast<std::int16_t>(upper[x + 1] - lower[x]);
      brightness += upper[x];
      falling_squared += falling * falling;
      rising_squared += rising * rising;
      product += falling * rising;
    }
  }
  const cv::Point2f tensor(2.F * product, static_cast<float>(falling_squared - rising_squared));
  const float directed = length(tensor);
  const auto energy = static_cast<float>(falling_squared + rising_squared);
  if (directed <= kLeastCoherence * energy || directed > kMostCoherence * energy) return {};
  constexpr float kSamples = kTile * std::size(kRows);
  constexpr float kBlackLevel = 12;
  const float size = std::sqrt(directed / (2 * kSamples)) / (brightness / kSamples + kBlackLevel);
  return size < kLeastStripes ? cv::Point2f() : tensor * (size / directed);
}

struct Tile {
  cv::Point place;
  cv::Point2f stripes;
};

/// Takes out of the map the tiles that are joined to the seed and striped like it.
std::vector<Tile> take_group(cv::Mat2f& map, cv::Point seed) {
  std::vector<Tile> group{{seed, std::exchange(map(seed), {})}};
  cv::Point2f sum = group.front().stripes;
  for (std::size_t next = 0; next < group.size(); ++next) {
    for (const cv::Point step :
         {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}) {
      const cv::Point place = group[next].place + step;
      if (!place.inside({{}, map.size()})) continue;
      const cv::Point2f stripes = map(place);
      // The second bound keeps the faint pattern of the card out of the symbol.
      const float least = std::max(kLeastAlignment * length(stripes), 0.35F * length(sum) / group.size());
      if (stripes.dot(unit(sum)) <= least) continue;
      group.push_back({place, std::exchange(map(place), {})});
      sum += stripes;
    }
  }
  return group;
}

std::optional<Patch> patch_of(const std::vector<Tile>& group, int level) {
  if (group.size() < kFewestTiles) return std::nullopt;
  const auto count = static_cast<float>(group.size());
  cv::Point2f centre;
  cv::Point2f stripes;
  for (const Tile& tile : group) {
    centre += cv::Point2f(tile.place) / count;
    stripes += tile.stripes / count;
  }
  const float angle = std::atan2(stripes.y, stripes.x) / 2;
  const cv::Point2f normal(std::cos(angle), std::sin(angle));
  float xx = 0;
  float xy = 0;
  float yy = 0;
  for (const Tile& tile : group) {
    const cv::Point2f offset = cv::Point2f(tile.place) - centre;
    const float x = normal.dot(offset);
    const float y = normal.cross(offset);
    xx += x * x / count;
    xy += x * y / count;
    yy += y * y / count;
  }
  // An even spread reaches the root of three times its variance to each side.
  const float half_length = std::sqrt(3 * xx);
  if (2 * half_length < kShortestInTiles) return std::nullopt;
  const float shear = xy / xx;
  const float half_height = std::sqrt(3 * std::max(0.F, yy - shear * xy));
  const float filled = std::min(1.F, count / (4 * half_length * (half_height + 0.1F)));
  constexpr float kMostShear = 0.8F;
  constexpr float kThinnest = 24;
  if (std::abs(shear) > kMostShear || half_height > half_length || half_height * kThinnest < half_length)
    return std::nullopt;

  const auto scale = static_cast<float>(kTile << level);
  return Patch{(centre + cv::Point2f(0.5F, 0.5F)) * scale,
               (normal + quarter_turn(normal) * shear) * (half_length * scale),
               quarter_turn(normal) * (half_height * scale), length(stripes) * filled * filled};
}

void add_patches(const cv::Mat1b& image, int level, std::vector<Patch>& patches) {
  cv::Mat2f map((image.rows - 1) / kTile, (image.cols - 1) / kTile);
  std::vector<Tile> seeds;
  for (cv::Point place; place.y < map.rows; ++place.y) {
    for (place.x = 0; place.x < map.cols; ++place.x) {
      map(place) = stripes_of(image, place * kTile);
      if (map(place) != cv::Vec2f()) seeds.push_back({place, map(place)});
    }
  }
  std::ranges::sort(seeds, std::greater(), [](const Tile& tile) { return tile.stripes.dot(tile.stripes); });
  for (const Tile& seed : seeds) {
    if (map(seed.place) == cv::Vec2f()) continue;
    if (const auto patch = patch_of(take_group(map, seed.place), level)) patches.push_back(*patch);
  }
}

}  // namespace

std::vector<Patch> find_patches(const Pyramid& pyramid) {
  std::vector<Patch> patches;
  for (int level = 0; level < pyramid.levels(); ++level) {
    const cv::Mat1b& image = pyramid.level(level);
    if (image.total() <= (level == 0 ? kLargestFullSize : kLargestLevel)) add_patches(image, level, patches);
  }
  std::erase_if(patches, [](const Patch& patch) { return patch.strength < kLeastStrength; });
  std::ranges::sort(patches, std::greater(), &Patch::strength);
  return patches;
}

}  // namespace idlens::ocr
