// An image file to pixels, a page at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <span>
#include <variant>
#include <vector>

#include "ocr/decode/decode_memory.h"
#include "ocr/image_error.h"

namespace idlens::ocr {

using Bytes = std::span<const std::uint8_t>;

struct DecodedImage {
  /// As stored in the file, but square, and over white where it is transparent. The zone is read at any
  /// angle, so the orientation is applied to the coordinates that we report, not to these pixels.
  /// Eight-bit grey, or RGB for Detail::kColour.
  cv::Mat pixels;
  int orientation = 1;         ///< EXIF's, 1 to 8.
  cv::Size2f reduction{1, 1};  ///< The file's pixels to one of these.
  cv::Size stored_size = pixels.size();
  /// Let it go before decoding another page.
  std::shared_ptr<MemoryLease> memory{};

  [[nodiscard]] bool is_reduced() const { return reduction.width > 1; }
};

/// Whichever is asked for, a picture that would not fit in the memory for one image is reduced.
enum class Detail : std::uint8_t {
  kFull,
  /// Lets a large JPEG or PDF page be decoded at half size, in less time and a quarter of the memory.
  kQuick,
  kColour,  ///< For pictures to look at. Only a very large JPEG or PDF page is halved.
};

/// Decodes one page each time that it is called. It borrows the file's bytes.
using Page = std::function<std::variant<DecodedImage, ImageError>(Detail)>;

/// Gives one page at least. Goes by content, not by name, and refuses by size before any pixel is decoded.
std::variant<std::vector<Page>, ImageError> open_pages(Bytes file);

}  // namespace idlens::ocr
