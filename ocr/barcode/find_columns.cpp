#include "ocr/barcode/find_columns.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "ocr/geometry.h"

namespace idlens::ocr {
namespace {

// The strip that is sampled from a band of the patch.
constexpr int kWidth = 448;
constexpr int kLines = 20;
constexpr float kShareOfPatch = 0.75F;
constexpr float kTallestBand = 0.25F;  // For its width.
/// The patch may take in text or a linear barcode on either side. Each band's offset and reach, as shares.
constexpr std::pair<float, float> kBands[] = {{0, 0.75F}, {0.5F, 0.42F}, {-0.5F, 0.42F}};
/// The patch's angle is rough, and perspective fans the edges out.
constexpr float kSteepestLean = 0.17F;
constexpr float kLeanStep = 2.5F;  // In pixels over the strip's height.

constexpr float kFaintestEdge = 0.75F;
constexpr int kNarrowestColumn = 14;
constexpr int kWidestColumn = 110;
constexpr float kMostChangeInWidth = 0.07F;
constexpr int kFewestEdges = 4;
constexpr float kLeastMerit = 3.3F;
/// The share of the contrast that is the same on every line is about a quarter in a symbol.
constexpr double kMostUnchanging = 0.5;

struct Peak {
  int x = 0;
  float height = 0;
  float lean = 0;
};

struct Run {
  float merit = 0;
  Peak middle;
  int width = 0;
};

Run best_run(const std::vector<Peak>& peaks) {
  Run best;
  std::vector<Peak> places;
  for (auto first = peaks.begin(); first != peaks.end(); ++first) {
    for (auto second = first + 1; second != peaks.end() && second->x - first->x <= kWidestColumn; ++second) {
      int width = second->x - first->x;
      if (width < kNarrowestColumn) continue;
      places = {*first, *second};
      float heights = first->height + second->height;
      for (auto next = second + 1; next != peaks.end(); ++next) {
        const int gap = next->x - places.back().x;
        if (std::abs(gap - width) > 0.8F + kMostChangeInWidth * width) continue;
        width = gap;
        places.push_back(*next);
        heights += next->height;
      }
      const auto count = static_cast<int>(places.size());
      const float merit = heights - 0.65F * count;
      if (count >= kFewestEdges && merit > best.merit)
        best = {merit, places[count / 2], (places[count / 2 + 1].x - places[count / 2 - 1].x) / 2};
    }
  }
  return best;
}

/// The mean of the lines, the last of them read `lean` pixels further right than the first.
cv::Mat1f mean_line(const cv::Mat1f& falls, float lean) {
  cv::Mat1f mean(1, falls.cols, 0.F);
  float* sum = mean[0];
  for (int y = 0; y < falls.rows; ++y) {
    const int shift = cvRound(lean * ((y + 0.5F) / falls.rows - 0.5F));
    const float* line = falls[y];
    for (int x = std::max(0, -shift); x < falls.cols - std::max(0, shift); ++x) sum[x] += line[x + shift];
  }
  return mean /= falls.rows;
}

/// The edges that fall to the right for a sign of 1, and to the left for -1, each at its best lean.
std::vector<Peak> peaks_of(const cv::Mat1f& profiles, float sign) {
  std::vector<Peak> tops(profiles.cols);
  for (int row = 0; row < profiles.rows; ++row) {
    for (int x = 0; x < profiles.cols; ++x) {
      const float height = sign * profiles(row, x);
      if (height > tops[x].height) tops[x] = {x, height, (row - (profiles.rows - 1) / 2.F) * kLeanStep};
    }
  }
  std::vector<Peak> peaks;
  for (auto top = tops.begin() + 2; top + 2 < tops.end(); ++top) {
    if (top->height > kFaintestEdge && std::ranges::max_element(top - 2, top + 3, {}, &Peak::height) == top)
      peaks.push_back(*top);
  }
  return peaks;
}

std::optional<Column> find_in_band(const Pyramid& pyramid, const Patch& band) {
  const ColumnEdge middle{band.centre - band.across, band.centre + band.across};
  const cv::Point2f pixel = band.along * (2.F / kWidth);
  cv::Mat2f points(kLines, kWidth);
  lay_grid(middle.moved(-band.along), middle.moved(band.along), points);
  const cv::Mat1f falls = falls_of(pyramid.sample(points, length(pixel)), 2);
  const double contrast = cv::norm(falls, cv::NORM_L2SQR) / kLines;

  const int steps = cvCeil(kSteepestLean * 2 * length(band.across) / length(pixel) / kLeanStep);
  cv::Mat1f profiles;
  for (int step = -steps; step <= steps; ++step) {
    const cv::Mat1f profile = mean_line(falls, step * kLeanStep);
    if (cv::norm(profile, cv::NORM_L2SQR) > kMostUnchanging * contrast) return std::nullopt;
    profiles.push_back(profile);
  }
  const Run forwards = best_run(peaks_of(profiles, 1));
  const Run backwards = best_run(peaks_of(profiles, -1));
  const Run& run = forwards.merit > backwards.merit ? forwards : backwards;
  // No symbol can be read at much under a pixel to a module.
  if (run.merit < kLeastMerit || run.width * length(pixel) < kCodewordModules) return std::nullopt;
  const float sign = &run == &forwards ? 1 : -1;
  const cv::Point2f centre = band.centre + pixel * (run.middle.x + 1.5F - kWidth / 2.F);
  const cv::Point2f down = (band.across + pixel * (run.middle.lean / 2)) * sign;
  return Column{{centre - down, centre + down}, pixel * (run.width * sign)};
}

}  // namespace

cv::Mat1f falls_of(const cv::Mat1b& strip, int gap) {
  cv::Mat1f falls;
  cv::subtract(strip.colRange(0, strip.cols - gap), strip.colRange(gap, strip.cols), falls, cv::noArray(),
               CV_32F);
  cv::Mat1f usual;
  cv::blur(falls.mul(falls), usual, {65, 11});
  // The floor keeps blank paper's noise from passing for edges.
  cv::sqrt(usual + (0.15 * cv::mean(usual)[0] + 1), usual);
  return falls / usual;
}

std::vector<Column> find_columns(const Pyramid& pyramid, const Patch& patch) {
  std::vector<Column> columns;
  for (const auto& [offset, share] : kBands) {
    const cv::Point2f along = patch.along * kShareOfPatch;
    const float reach = std::min(length(patch.across) * share, length(along) * kTallestBand);
    if (auto column =
            find_in_band(pyramid, {patch.centre + patch.across * offset, along, unit(patch.across) * reach}))
      columns.push_back(*column);
  }
  return columns;
}

}  // namespace idlens::ocr
