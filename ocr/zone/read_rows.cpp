#include "ocr/zone/read_rows.h"

#include <algorithm>
#include <numeric>
#include <opencv2/core.hpp>

#include "mrz/layout.h"
#include "ocr/net/contrast.h"
#include "ocr/net/models.h"
#include "ocr/net/probability.h"

namespace idlens::ocr {
namespace {

/// Trained on text that is often illegible, the network keeps a sliver of doubt in every clear character.
/// Over a whole zone those would outweigh the one character that is really in doubt.
constexpr float kSharpening = 1.4F;
/// A copier that makes pure black and white of very small text redraws it, and may turn an O into a clean D.
constexpr float kSharpeningOfATinyCopy = 0.9F;
/// Training covers far more characters than photos do, and shows accents so faint that any A may have one.
constexpr float kWorthOfASlightCover = 0.1F;

float sharpening_for(const cv::Mat1b& strip, const Row& row) {
  constexpr float kTinyPitch = 7.5F;
  constexpr double kSpreadOfACopy = 72;
  cv::Scalar mean;
  cv::Scalar spread;
  cv::meanStdDev(strip, mean, spread);
  return length(row[row.size() / 2].step) < kTinyPitch && spread[0] > kSpreadOfACopy ? kSharpeningOfATinyCopy
                                                                                     : kSharpening;
}

std::array<float, kClasses> to_probabilities(const float* logits, float sharpening) {
  constexpr float kReach = 40;
  std::array<float, kClasses> sharpened{};
  std::transform(logits, logits + kClasses, sharpened.begin(),
                 [&](float logit) { return logit * sharpening; });
  std::array<float, kClasses> probability = softmax(sharpened, kReach);

  const float other = probability[kOther];
  probability[kOther] *= std::lerp(kWorthOfASlightCover, 1.F, std::min(1.F, 2 * other));
  const float total = 1 - other + probability[kOther];
  for (float& share : probability) share /= total;
  return probability;
}

/// A spot of light can take one stroke off a B and leave a perfect P. It shows in the cell's paper and ink,
/// both paler than those on either side.
void doubt_glints(SightedRow& row) {
  constexpr float kPaler = 0.1F;
  constexpr float kHidden = 0.05F;
  for (std::size_t at = 2; at + 2 < row.size(); ++at) {
    const int paper = std::max(row[at - 2].lightest, row[at + 2].lightest);
    const int ink = std::max(std::min(row[at - 1].darkest, row[at - 2].darkest),
                             std::min(row[at + 1].darkest, row[at + 2].darkest));
    const float margin = kPaler * (paper - ink);
    if (row[at].lightest <= paper + margin || row[at].darkest <= ink + margin) continue;
    for (float& share : row[at].probability) share *= 1 - kHidden;
    row[at].probability[kOther] += kHidden;
  }
}

}  // namespace

char Sighting::likeliest() const {
  const auto index = std::ranges::max_element(probability) - probability.begin();
  return index < kCharacters ? kAlphabet[index] : mrz::kUnread;
}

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

SightedRow read_row(const Pyramid& pyramid, const Row& row, Care care) {
  const cv::Mat1b strip = flatten_row(pyramid, row);
  const cv::Mat1f levelled = level_contrast(strip, {33, 23});
  cv::Mat logits = reader_network().run(levelled);
  if (care == Care::kThorough) logits = (logits + checker_network().run(levelled)) / 2;
  const float sharpening = sharpening_for(strip, row);
  SightedRow sightings;
  sightings.reserve(row.size());
  for (int cell = 0; cell < logits.cols; ++cell) {
    double darkest = 0;
    double lightest = 0;
    cv::minMaxIdx(strip(cv::Rect(cell * kCellWidth, 4, kCellWidth, kCellHeight - 8)), &darkest, &lightest);
    const auto mean_of_row = [&](int y) {
      return std::reduce(strip[y] + cell * kCellWidth, strip[y] + (cell + 1) * kCellWidth, 0.F) / kCellWidth;
    };
    sightings.push_back({row[cell], row[cell].is_in(pyramid.size()),
                         to_probabilities(logits.ptr<float>(0, cell), sharpening),
                         static_cast<std::uint8_t>(darkest), static_cast<std::uint8_t>(lightest),
                         std::max(mean_of_row(0), mean_of_row(kCellHeight - 1)), true});
  }
  doubt_glints(sightings);
  return sightings;
}

}  // namespace idlens::ocr
