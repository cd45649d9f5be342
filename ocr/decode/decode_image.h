// An image file to grey pixels.
#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <variant>

#include "ocr/image_error.h"

namespace idlens::ocr {

using Bytes = std::span<const std::uint8_t>;

struct GreyImage {
  /// As stored in the file, over white where it is transparent. The zone is read at any angle, so the
  /// orientation is applied to the coordinates that we report, not to these pixels.
  cv::Mat1b pixels;
  int orientation = 1;  ///< EXIF's, 1 to 8.
};

/// Goes by content, not by name. Refuses by size before it decodes any pixel.
std::variant<GreyImage, ImageError> decode_image(Bytes file);

}  // namespace idlens::ocr
