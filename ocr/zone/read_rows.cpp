#include "ocr/zone/read_rows.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "ocr/net/contrast.h"
#include "ocr/net/models.h"

namespace idlens::ocr {
namespace {

constexpr int kCellWidth = 16;
constexpr int kCellHeight = 24;

std::array<float, kClasses> softmax(const float* logits) {
  const float peak = *std::max_element(logits, logits + kClasses);
  std::array<float, kClasses> probability{};
  float total = 0;
  for (int i = 0; i < kClasses; ++i) total += probability[i] = std::exp(logits[i] - peak);
  for (float& share : probability) share /= total;
  return probability;
}

std::vector<Row> turned(std::span<const Row> rows, bool backwards, bool head_down) {
  std::vector<Row> result(rows.begin(), rows.end());
  if (head_down) std::ranges::reverse(result);
  for (Row& row : result) {
    if (backwards) std::ranges::reverse(row);
    for (Glyph& glyph : row) {
      if (backwards) glyph.step = -glyph.step;
      if (head_down) glyph.down = -glyph.down;
    }
  }
  return result;
}

/// How sure the reader is of some characters at the start of each line, where few are fillers.
float clarity(const Pyramid& pyramid, std::span<const Row> rows) {
  constexpr std::size_t kProbedCells = 12;
  float sum = 0;
  for (const Row& row : rows) {
    const auto first = row.begin() + kSpareCells;
    for (const Sighting& cell :
         read_row(pyramid, {first, first + std::min(kProbedCells, row.size() - kSpareCells)})) {
      sum += std::log(*std::max_element(cell.probability.begin(), cell.probability.begin() + kCharacters) +
                      0.1F);
    }
  }
  return sum;
}

}  // namespace

cv::Mat1b flatten_row(const Pyramid& pyramid, const Row& row) {
  cv::Mat2f points(kCellHeight, static_cast<int>(row.size()) * kCellWidth);
  for (int y = 0; y < points.rows; ++y) {
    const float heights = (y + 0.5F - kCellHeight / 2.F) / kCellWidth;
    for (int x = 0; x < points.cols; ++x) {
      points(y, x) = row[x / kCellWidth].at((x % kCellWidth + 0.5F) / kCellWidth - 0.5F, heights);
    }
  }
  return pyramid.sample(points, length(row[row.size() / 2].step) / kCellWidth);
}

SightedRow read_row(const Pyramid& pyramid, const Row& row) {
  const cv::Mat1b strip = flatten_row(pyramid, row);
  const cv::Mat logits = reader_network().run(level_contrast(strip, {33, 23}));
  SightedRow sightings;
  sightings.reserve(row.size());
  for (int cell = 0; cell < logits.cols; ++cell) {
    double darkest = 0;
    double lightest = 0;
    cv::minMaxIdx(strip(cv::Rect(cell * kCellWidth, 4, kCellWidth, kCellHeight - 8)), &darkest, &lightest);
    sightings.push_back({row[cell], row[cell].is_in(pyramid.size()), softmax(logits.ptr<float>(0, cell)),
                         static_cast<std::uint8_t>(darkest), static_cast<std::uint8_t>(lightest)});
  }
  return sightings;
}

std::vector<Row> turn_to_read(const Pyramid& pyramid, std::span<const Row> rows) {
  std::vector<Row> best(rows.begin(), rows.end());
  float best_clarity = clarity(pyramid, rows);
  for (const auto& [backwards, head_down] : {std::pair{false, true}, {true, true}, {true, false}}) {
    std::vector<Row> candidate = turned(rows, backwards, head_down);
    if (const float score = clarity(pyramid, candidate); score > best_clarity) {
      best = std::move(candidate);
      best_clarity = score;
    }
  }
  return best;
}

}  // namespace idlens::ocr
