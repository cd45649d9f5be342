// An image file to grey pixels, a page at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <opencv2/core/mat.hpp>
#include <span>
#include <variant>
#include <vector>

#include "ocr/image_error.h"

namespace idlens::ocr {

using Bytes = std::span<const std::uint8_t>;

struct GreyImage {
  /// As stored in the file, but square, and over white where it is transparent. The zone is read at any
  /// angle, so the orientation is applied to the coordinates that we report, not to these pixels.
  cv::Mat1b pixels;
  int orientation = 1;         ///< EXIF's, 1 to 8.
  cv::Size2f reduction{1, 1};  ///< The file's pixels to one of these.
  cv::Size stored_size = pixels.size();

  [[nodiscard]] bool is_reduced() const { return reduction.width > 1; }
};

enum class Detail : std::uint8_t {
  kFull,
  /// Lets a large JPEG or PDF page be decoded at half size, in less time and a quarter of the memory.
  kQuick,
};

/// Decodes one page each time that it is called. It borrows the file's bytes.
using Page = std::function<std::variant<GreyImage, ImageError>(Detail)>;

/// Gives one page at least. Goes by content, not by name, and refuses by size before any pixel is decoded.
std::variant<std::vector<Page>, ImageError> open_pages(Bytes file);

}  // namespace idlens::ocr
