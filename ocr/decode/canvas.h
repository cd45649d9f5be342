// The pixels that a decoder fills, as large as the memory for one image allows.
#pragma once

#include <cstdint>

#include "ocr/decode/decode_image.h"

namespace idlens::ocr {

/// What a decoder holds beside our pixels.
struct DecoderBytes {
  double fixed = 0;
  double per_pixel = 0;  ///< Of the picture as it is reduced.
};

/// With the smaller copies that reading makes.
inline std::int64_t bytes_to_read(std::int64_t pixel_bytes) { return pixel_bytes + pixel_bytes / 2; }

/// Waits for the memory to decode and read a picture, and gives pixels with no values yet. A picture that is
/// too large is reduced further than `reduction`, and a DecodeFailure is thrown when that does not help.
DecodedImage blank_image(cv::Size stored, Detail detail, DecoderBytes decoder = {}, int reduction = 1);

/// Fills an image from the top, so that the picture need never exist at its stored size.
class RowWriter {
 public:
  explicit RowWriter(const DecodedImage& image);

  /// Eight-bit grey, RGB or RGBA, of the stored width.
  void add(const cv::Mat& rows);

 private:
  const DecodedImage& image_;
  cv::Mat band_;  // The stored rows that make one of the image's.
  int added_ = 0;
};

}  // namespace idlens::ocr
