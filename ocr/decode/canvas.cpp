#include "ocr/decode/canvas.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "ocr/decode/codecs.h"
#include "ocr/decode/pixels.h"

namespace idlens::ocr {
namespace {

/// Decoders keep a few rows of up to eight bytes a pixel, which counts in a very wide picture.
constexpr double kRowBytesPerColumn = 64;

cv::Size reduced(cv::Size size, int reduction) {
  return {(size.width + reduction - 1) / reduction, (size.height + reduction - 1) / reduction};
}

}  // namespace

DecodedImage blank_image(cv::Size stored, Detail detail, DecoderBytes decoder, int reduction) {
  const bool in_colour = detail == Detail::kColour;
  for (; reduction <= (in_colour ? 8 : 2); reduction *= 2) {
    const std::int64_t pixels = reduced(stored, reduction).area();
    const std::int64_t ours = pixels * (in_colour ? 3 : 1);
    const auto theirs = static_cast<std::int64_t>(decoder.fixed + decoder.per_pixel * pixels +
                                                  kRowBytesPerColumn * stored.width);
    const std::int64_t bytes = std::max(ours + theirs, bytes_to_read(ours));
    if (bytes > most_decode_bytes()) continue;
    auto lease = std::make_shared<MemoryLease>(bytes);
    return {blank_pixels(reduced(stored, reduction), detail), 1, cv::Size2f(reduction, reduction), stored,
            std::move(lease)};
  }
  throw DecodeFailure(
      ImageError::Code::kTooComplex,
      "is over the limit of " + std::to_string(most_decode_bytes() >> 20) +
          " MiB of memory to decode. Send it with fewer pixels, or as a PNG or a baseline JPEG.");
}

RowWriter::RowWriter(const DecodedImage& image) : image_(image) {
  if (image.is_reduced())
    band_.create(cvRound(image.reduction.height), image.stored_size.width, image.pixels.type());
}

void RowWriter::add(const cv::Mat& rows) {
  if (band_.empty()) {
    copy_pixels(rows, image_.pixels.rowRange(added_, added_ + rows.rows));
    added_ += rows.rows;
    return;
  }
  for (int y = 0; y < rows.rows; ++y, ++added_) {
    const int place = added_ % band_.rows;
    copy_pixels(rows.row(y), band_.row(place));
    if (place + 1 < band_.rows && added_ + 1 < image_.stored_size.height) continue;
    const cv::Mat target = image_.pixels.row(added_ / band_.rows);
    cv::resize(band_.rowRange(0, place + 1), target, target.size(), 0, 0, cv::INTER_AREA);
  }
}

}  // namespace idlens::ocr
