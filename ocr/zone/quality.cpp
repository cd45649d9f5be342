#include "ocr/zone/quality.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "ocr/quantile.h"

namespace idlens::ocr {
namespace {

constexpr float kDarkPaper = 60;
constexpr float kSmallPitch = 8;
/// Ink's edges that take more of a pitch than this to turn from dark to light are blurred.
constexpr float kSoftEdge = 0.27F;
constexpr float kNoticeableDoubt = 0.002F;

/// In pitches, and in the direction that is worse, since a shaken camera blurs only one.
float edge_width(const Pyramid& pyramid, const Row& row) {
  cv::Mat1f strip;
  flatten_row(pyramid, row).convertTo(strip, CV_32F);
  const int cell = strip.cols / static_cast<int>(row.size());
  std::vector<float> across;
  std::vector<float> upright;
  for (int x = 0; x + cell + 2 <= strip.cols; x += cell) {
    const cv::Rect box(x, 0, cell, strip.rows - 2);
    double darkest = 0;
    double lightest = 0;
    cv::minMaxIdx(strip(box), &darkest, &lightest);
    const auto width = [&](cv::Point two_pixels) {
      const double steepest = cv::norm(strip(box), strip(box + two_pixels), cv::NORM_INF) / 2;
      return static_cast<float>((lightest - darkest) / (steepest + 0.5) / cell);
    };
    across.push_back(width({2, 0}));
    upright.push_back(width({0, 2}));
  }
  return std::max(median(across), median(upright));
}

}  // namespace

std::vector<QualityIssue> find_quality_issues(const Pyramid& pyramid, const Arrangement& arrangement,
                                              const ChosenText& text) {
  Row seen;
  std::vector<float> papers;
  std::vector<float> inks;
  std::vector<const Sighting*> doubted;
  for (std::size_t line = 0; line < arrangement.lines.size(); ++line) {
    for (std::size_t column = 0; column < arrangement.lines[line].size(); ++column) {
      const Sighting& cell = arrangement.lines[line][column];
      if (!cell.in_frame || !cell.was_read) continue;
      if (text.doubts[line][column] > kNoticeableDoubt) doubted.push_back(&cell);
      seen.push_back(cell.glyph);
      papers.push_back(cell.lightest);
      inks.push_back(cell.darkest);
    }
  }
  if (seen.size() < 2) return find_quality_issues(pyramid);

  const float paper = median(papers);
  const float ink = quantile(inks, 0.2F);
  const Glyph& middle = seen[seen.size() / 2];
  std::vector<QualityIssue> issues;
  const auto is_washed_out = [&](const Sighting* cell) {
    return cell->darkest > ink + 0.6F * (paper - ink) &&
           (cell->lightest > 1.1F * paper || cell->lightest > 250);
  };
  if (paper < kDarkPaper) issues.push_back(QualityIssue::kDark);
  if (std::ranges::any_of(doubted, is_washed_out)) issues.push_back(QualityIssue::kGlare);
  if (std::min(length(middle.step), length(middle.down)) < kSmallPitch) {
    issues.push_back(QualityIssue::kTooSmall);
  } else if (edge_width(pyramid, seen) > kSoftEdge) {
    issues.push_back(QualityIssue::kBlur);
  }
  return issues;
}

std::vector<QualityIssue> find_quality_issues(const Pyramid& pyramid) {
  double lightest = 0;
  cv::minMaxIdx(pyramid.level(pyramid.levels() - 1), nullptr, &lightest);
  if (lightest < kDarkPaper) return {QualityIssue::kDark};

  int level = 0;
  while (level + 1 < pyramid.levels() && pyramid.level(level).total() > 600'000) ++level;
  const cv::Mat1b& image = pyramid.level(level);
  constexpr int kFar = 4;
  if (std::min(image.rows, image.cols) <= kFar) return {};
  const cv::Rect box(0, 0, image.cols - kFar, image.rows - kFar);
  const auto steepest = [&](int pixels) {
    return std::max(cv::norm(image(box), image(box + cv::Point(pixels, 0)), cv::NORM_INF),
                    cv::norm(image(box), image(box + cv::Point(0, pixels)), cv::NORM_INF));
  };
  // A sharp picture has some edge that makes most of its step within one pixel.
  if (steepest(1) < 0.4 * steepest(kFar)) return {QualityIssue::kBlur};
  return {};
}

}  // namespace idlens::ocr
