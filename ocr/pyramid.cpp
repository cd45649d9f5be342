#include "ocr/pyramid.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <span>

namespace idlens::ocr {
namespace {

/// A zone that fills a level of this length is still large enough for the finder.
constexpr int kShortestLength = 130;
/// Sampling more sparsely than this would alias, and is sparser than the networks were trained on.
constexpr float kWidestSpacing = 1.5F;

}  // namespace

Pyramid::Pyramid(const cv::Mat1b& image) : levels_{image} {
  for (cv::Size half = image.size() / 2;
       std::max(half.width, half.height) >= kShortestLength && !half.empty(); half /= 2) {
    cv::Mat1b smaller;
    cv::resize(levels_.back()(cv::Rect({}, half * 2)), smaller, half, 0, 0, cv::INTER_AREA);
    levels_.push_back(smaller);
  }
}

cv::Point2f Pyramid::to_image(cv::Point2f point, int level) {
  const cv::Point2f half(0.5F, 0.5F);
  return (point + half) * (1 << level) - half;
}

cv::Mat1b Pyramid::sample(cv::Mat2f points, float spacing) const {
  int index = 0;
  while (index + 1 < levels() && spacing > kWidestSpacing * (1 << index)) ++index;
  const cv::Mat1b& source = levels_[index];

  // cv::remap refuses a source of 32,767 pixels a side, so it is given only the part that it needs.
  const float scale = 1.F / (1 << index);
  const cv::Point2f origin = to_image({}, index);
  const cv::Point2f middle = (cv::Point2f(points(points.rows / 2, points.cols / 2)) - origin) * scale;
  constexpr int kReach = 16000;
  const cv::Point nearest(std::clamp(cvRound(middle.x), 0, source.cols - 1),
                          std::clamp(cvRound(middle.y), 0, source.rows - 1));
  const cv::Rect window =
      cv::Rect(nearest.x - kReach, nearest.y - kReach, 2 * kReach, 2 * kReach) & cv::Rect({}, source.size());
  const cv::Vec2f shift(origin.x * scale + window.x, origin.y * scale + window.y);
  for (cv::Vec2f& point : std::span(points[0], points.total())) point = point * scale - shift;

  cv::Mat1b samples;
  cv::remap(source(window), samples, points, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return samples;
}

}  // namespace idlens::ocr
