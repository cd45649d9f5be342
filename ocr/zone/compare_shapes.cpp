#include "ocr/zone/compare_shapes.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "ocr/quantile.h"

namespace idlens::ocr {
namespace {

constexpr float kSure = 0.002F;
constexpr float kWorthComparing = 1e-4F;
constexpr float kNoRival = 1e-9F;
/// Fitted on rendered photos. A character is likelier by kOfATwin where the cell is as near to a sure cell of
/// it as two such cells usually are, and less so by a power of the distance beyond that.
constexpr float kOfATwin = 1.8F;
constexpr float kPower = 1.2F;
constexpr float kNearest = 0.5F;
constexpr float kFarthest = 8;

/// A cell without its margins, with a mean of 0 and a length of 1, at each shift of a pixel or none.
class Shape {
 public:
  Shape(const cv::Mat1f& strip, int column) {
    for (int shift = 0; shift < kShifts; ++shift) {
      std::array<float, kPixels>& pixels = shifted_.at(shift);
      cv::Mat1f view(kHeight, kWidth, pixels.data());
      strip(cv::Rect(column * kCellWidth + shift % 3, 1 + shift / 3, kWidth, kHeight)).copyTo(view);
      const float mean = std::reduce(pixels.begin(), pixels.end()) / kPixels;
      for (float& pixel : pixels) pixel -= mean;
      const float scale = 1 / (std::sqrt(dot(pixels, pixels)) + 1e-6F);
      for (float& pixel : pixels) pixel *= scale;
    }
  }

  /// One less their best correlation.
  [[nodiscard]] float distance_to(const Shape& other) const {
    float best = -1;
    for (const auto& pixels : shifted_) best = std::max(best, dot(pixels, other.shifted_[kShifts / 2]));
    return std::max(1 - best, 1e-3F);
  }

 private:
  static constexpr int kWidth = kCellWidth - 2;
  static constexpr int kHeight = kCellHeight - 4;
  static constexpr std::size_t kPixels = std::size_t{kWidth} * kHeight;
  static constexpr int kShifts = 9;

  static float dot(const std::array<float, kPixels>& one, const std::array<float, kPixels>& other) {
    return static_cast<float>(cv::Mat(one, false).dot(cv::Mat(other, false)));
  }

  std::array<std::array<float, kPixels>, kShifts> shifted_{};
};

/// Without the noise, and without the shade of the paper.
cv::Mat1f strokes_of(const cv::Mat1b& strip) {
  cv::Mat1f smooth;
  cv::Mat1f paper;
  cv::GaussianBlur(cv::Mat1f(strip), smooth, {}, 0.7);
  cv::blur(smooth, paper, {33, 23}, {-1, -1}, cv::BORDER_REPLICATE);
  return smooth - paper;
}

struct ComparedCell {
  Shape shape;
  Sighting& sighting;
  float doubt;
};

using SureCells = std::array<std::vector<const ComparedCell*>, kCharacters>;

/// Empty when there is no other cell among them.
std::optional<float> nearest_of(const std::vector<const ComparedCell*>& others, const ComparedCell& cell) {
  std::optional<float> nearest;
  for (const ComparedCell* other : others) {
    if (other != &cell) nearest = std::min(nearest.value_or(2), cell.shape.distance_to(other->shape));
  }
  return nearest;
}

/// Between a sure cell and its nearest twin. Fillers are left out: they would be most of the pairs.
std::optional<float> usual_distance(const SureCells& sure) {
  std::vector<float> distances;
  for (const auto& twins : std::span(sure).first(kAlphabet.find(mrz::kFiller))) {
    for (const ComparedCell* cell : twins) {
      if (const auto distance = nearest_of(twins, *cell)) distances.push_back(*distance);
    }
  }
  return distances.empty() ? std::nullopt : std::optional(median(distances));
}

}  // namespace

void compare_shapes(std::span<const cv::Mat1b> strips, const ChosenText& text, std::span<SightedRow> lines) {
  std::deque<ComparedCell> cells;
  SureCells sure;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const cv::Mat1f strokes = strokes_of(strips[line]);
    for (int column = 0; column < std::ssize(lines[line]); ++column) {
      const std::size_t character = kAlphabet.find(text.lines[line][column]);
      if (character == std::string_view::npos) continue;
      cells.push_back({Shape(strokes, column), lines[line][column], text.doubts[line][column]});
      if (cells.back().doubt < kSure) sure.at(character).push_back(&cells.back());
    }
  }
  const std::optional<float> usual = usual_distance(sure);
  if (!usual) return;

  for (ComparedCell& cell : cells) {
    if (cell.doubt < kWorthComparing) continue;
    // What the reader took for a cover or a blank stays as it is.
    const auto probability = std::span(cell.sighting.probability).first<kCharacters>();
    const float legible = std::reduce(probability.begin(), probability.end());
    for (int character = 0; character < kCharacters; ++character) {
      const auto distance =
          probability[character] > kNoRival ? nearest_of(sure.at(character), cell) : std::nullopt;
      if (distance)
        probability[character] *=
            kOfATwin / std::pow(std::clamp(*distance / *usual, kNearest, kFarthest), kPower);
    }
    const float scale = legible / std::reduce(probability.begin(), probability.end());
    for (float& share : probability) share *= scale;
  }
}

}  // namespace idlens::ocr
