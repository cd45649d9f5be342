#include "ocr/zone/read_rows.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "ocr/net/contrast.h"
#include "ocr/net/models.h"

namespace idlens::ocr {
namespace {

constexpr int kCellWidth = 16;
constexpr int kCellHeight = 24;
/// Trained on text that is often illegible, the network keeps a sliver of doubt in every clear character.
/// Over a whole zone those would outweigh the one character that is really in doubt.
constexpr float kSharpening = 1.4F;

std::array<float, kClasses> softmax(const float* logits) {
  const float peak = *std::max_element(logits, logits + kClasses);
  std::array<float, kClasses> probability{};
  float total = 0;
  for (int i = 0; i < kClasses; ++i) total += probability[i] = std::exp((logits[i] - peak) * kSharpening);
  for (float& share : probability) share /= total;
  return probability;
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
                         static_cast<std::uint8_t>(darkest), static_cast<std::uint8_t>(lightest), true});
  }
  return sightings;
}

}  // namespace idlens::ocr
