#include "ocr/read_image.h"

#include <cmath>
#include <opencv2/core/utility.hpp>

#include "ocr/decode/decode_image.h"
#include "ocr/decode/orientation.h"
#include "ocr/read_page.h"

namespace idlens::ocr {
namespace {

/// Whether an image of twice the size could be read better. The reader makes no use of larger characters.
bool wants_more_detail(const Reading& reading) {
  constexpr float kAmplePitch = 12;
  if (reading.verdict == Verdict::kPassed) return false;
  if (reading.cells.empty() || reading.placement_doubt > kMostDoubt) return true;
  const Quad& box = reading.cells.back().back().box;
  return std::hypot(box[1].x - box[0].x, box[1].y - box[0].y) < kAmplePitch;
}

void make_boxes_upright(Face& face, const GreyImage& image) {
  const auto turn = [&](Quad& box) {
    for (Point& corner : box) {
      corner = to_upright({corner.x * image.reduction, corner.y * image.reduction}, image.stored_size,
                          image.orientation);
    }
  };
  for (std::vector<Cell>& line : face.zone.cells) {
    for (Cell& cell : line) turn(cell.box);
  }
  for (std::vector<ReadField>* fields : {&face.print, &face.barcode}) {
    for (ReadField& field : *fields) {
      if (field.box) turn(*field.box);
    }
  }
}

std::variant<std::vector<Face>, ImageError> read_in(Detail detail, Bytes file, const ReadOptions& options) {
  std::variant<GreyImage, ImageError> decoded = decode_image(file, detail);
  if (auto* error = std::get_if<ImageError>(&decoded)) return std::move(*error);
  auto& image = std::get<GreyImage>(decoded);

  std::vector<Face> faces = read_page(image.pixels, options);
  image.pixels.release();
  if (image.reduction > 1 && wants_more_detail(faces.front().zone))
    return read_in(Detail::kFull, file, options);
  for (Face& face : faces) make_boxes_upright(face, image);
  return faces;
}

}  // namespace

std::variant<std::vector<Face>, ImageError> read_image(std::span<const std::uint8_t> file,
                                                       const ReadOptions& options) {
  // Callers give each image a thread; OpenCV's own pool would only compete with them.
  [[maybe_unused]] static const bool sequential = (cv::setNumThreads(0), true);
  return read_in(options.mode == Mode::kZone ? Detail::kQuick : Detail::kFull, file, options);
}

}  // namespace idlens::ocr
