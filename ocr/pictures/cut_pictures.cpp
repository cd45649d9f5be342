#include "ocr/pictures/cut_pictures.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "ocr/pictures/encode_jpeg.h"
#include "ocr/pictures/find_edges.h"
#include "ocr/pictures/find_heads.h"
#include "ocr/pictures/flatten.h"

namespace idlens::ocr {
namespace {

// The longer side, in pixels. A smaller picture is not enlarged.
constexpr float kLongestCrop = 1600;
constexpr float kLongestPortrait = 600;
constexpr float kSearchedLength = 400;

/// In the searched view. A ghost image is smaller, and a portrait's face about twice this.
constexpr float kSmallestHead = 42;
constexpr int kFewestVotes = 7;

/// A document as it lies flat, in about the image's pixels.
struct Sheet {
  Plane plane;
  cv::Rect2f shown;  ///< The part of it that is in the frame.
};

Sheet sheet_of(const Quad& edges, bool has_standard_shape, cv::Size frame) {
  const cv::Size2f size = has_standard_shape ? page_size_of(edges) : size_of(edges);
  Sheet sheet{Plane(edges, size), {{}, size}};
  std::vector<cv::Point2f> inside;
  const std::vector<cv::Point2f> frame_corners{
      {}, cv::Point(frame.width, 0), cv::Point(frame), cv::Point(0, frame.height)};
  cv::intersectConvexConvex(corners_of(edges), frame_corners, inside);
  for (cv::Point2f& point : inside) point = sheet.plane.from_image({point.x, point.y});
  if (!inside.empty()) sheet.shown &= cv::Rect2f(cv::boundingRect(inside));
  return sheet;
}

cv::Mat3b picture_of(const cv::Mat3b& rgb, const Sheet& sheet, cv::Rect2f part, float scale) {
  const cv::Size size(std::max(1, cvRound(part.width * scale)), std::max(1, cvRound(part.height * scale)));
  return flatten(rgb, sheet.plane.to_image(part), size);
}

std::string jpeg_of(const cv::Mat3b& rgb, const Sheet& sheet, cv::Rect2f part, float longest) {
  return encode_jpeg(
      picture_of(rgb, sheet, part, std::min(1.F, longest / std::max(part.width, part.height))));
}

std::optional<cv::Rect2f> find_portrait(const cv::Mat3b& rgb, const Sheet& sheet) {
  const float scale = kSearchedLength / std::max(sheet.shown.width, sheet.shown.height);
  cv::Mat1b grey;
  cv::cvtColor(picture_of(rgb, sheet, sheet.shown, scale), grey, cv::COLOR_RGB2GRAY);
  std::vector<Head> heads = find_heads(grey, kSmallestHead);
  std::erase_if(heads, [](const Head& head) { return head.votes < kFewestVotes; });
  if (heads.empty()) return std::nullopt;
  const cv::Rect2f head =
      std::ranges::max(heads, {}, [](const Head& one) { return one.box.width * one.votes; }).box;

  // Head and shoulders, in a passport photo's shape of 35 by 45.
  const float side = head.width / scale;
  const cv::Point2f corner = sheet.shown.tl() + head.tl() / scale - cv::Point2f(0.18F, 0.38F) * side;
  return cv::Rect2f(corner, cv::Size2f(1.36F, 1.75F) * side) & sheet.shown;
}

}  // namespace

void cut_pictures(const cv::Mat3b& rgb, float scale, const ReadOptions& options, Face& face) {
  const std::optional<Estimate> estimate = estimate_outline(face, scale);
  if (!estimate) return;
  const Sheet sheet = sheet_of(find_edges(rgb, *estimate), !estimate->is_rough, rgb.size());
  if (sheet.shown.empty()) return;
  if (options.cut_document) face.document_jpeg = jpeg_of(rgb, sheet, sheet.shown, kLongestCrop);
  const std::optional<cv::Rect2f> portrait = find_portrait(rgb, sheet);
  if (!portrait) return;
  face.portrait_share = portrait->area() / sheet.shown.area();
  if (options.cut_portrait) face.portrait_jpeg = jpeg_of(rgb, sheet, *portrait, kLongestPortrait);
}

}  // namespace idlens::ocr
