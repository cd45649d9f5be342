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
  int reduction = 1;    ///< The file's pixels to one of these, each way.
  cv::Size stored_size = pixels.size();
};

enum class Detail : std::uint8_t {
  kFull,
  kQuick,  ///< Lets a large JPEG be decoded at half size, which takes less time and a quarter of the memory.
};

/// Goes by content, not by name. Refuses by size before it decodes any pixel.
std::variant<GreyImage, ImageError> decode_image(Bytes file, Detail detail);

}  // namespace idlens::ocr
