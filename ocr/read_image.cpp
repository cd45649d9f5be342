#include "ocr/read_image.h"

#include <cmath>
#include <opencv2/core/utility.hpp>

#include "ocr/decode/decode_image.h"
#include "ocr/decode/orientation.h"
#include "ocr/zone/search.h"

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

std::variant<Reading, ImageError> read_in(Detail detail, Bytes file, std::chrono::year_month_day today) {
  std::variant<GreyImage, ImageError> decoded = decode_image(file, detail);
  if (auto* error = std::get_if<ImageError>(&decoded)) return std::move(*error);
  auto& image = std::get<GreyImage>(decoded);

  Reading reading = search_for_zone(image.pixels, today);
  image.pixels.release();
  if (image.reduction > 1 && wants_more_detail(reading)) return read_in(Detail::kFull, file, today);
  for (std::vector<Cell>& line : reading.cells) {
    for (Cell& cell : line) {
      for (Point& corner : cell.box) {
        corner = to_upright({corner.x * image.reduction, corner.y * image.reduction}, image.stored_size,
                            image.orientation);
      }
    }
  }
  return reading;
}

}  // namespace

std::variant<Reading, ImageError> read_image(std::span<const std::uint8_t> file,
                                             std::chrono::year_month_day today) {
  // Callers give each image a thread; OpenCV's own pool would only compete with them.
  [[maybe_unused]] static const bool sequential = (cv::setNumThreads(0), true);
  return read_in(Detail::kQuick, file, today);
}

}  // namespace idlens::ocr
