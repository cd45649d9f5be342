// One decoder for each format. Each throws a DecodeFailure, which open_pages turns into a value.
#pragma once

#include <csetjmp>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "ocr/decode/decode_image.h"

namespace idlens::ocr {

struct DecodeFailure : std::exception {
  /// The fault ends a sentence that opens "The PNG file ...".
  DecodeFailure(ImageError::Code failure_code, std::string file_fault)
      : code(failure_code), fault(std::move(file_fault)) {}
  ImageError::Code code;
  std::string fault;
};

inline void require_intact(bool intact) {
  if (!intact) throw DecodeFailure(ImageError::Code::kDamaged, "is truncated or damaged.");
}

inline void require_known_kind(bool known) {
  if (known) return;
  throw DecodeFailure(ImageError::Code::kUnknownFormat,
                      "has a compression or kind of pixel that is not read. Save it as PNG or JPEG.");
}

inline void require_within_means(bool within) {
  if (within) return;
  throw DecodeFailure(ImageError::Code::kTooComplex,
                      "could not be drawn within the limits on time and memory. Send it as a JPEG or PNG.");
}

inline void require_allowed_size(std::int64_t width, std::int64_t height,
                                 std::int64_t most_pixels = kMaxImagePixels) {
  require_intact(width > 0 && height > 0);
  if (width <= most_pixels / height) return;
  throw DecodeFailure(ImageError::Code::kTooManyPixels,
                      "is over the limit of " + std::to_string(most_pixels / 1'000'000) + " megapixels.");
}

inline void require_allowed_pages(std::int64_t pages) {
  require_intact(pages > 0);
  if (pages <= kMaxPages) return;
  throw DecodeFailure(ImageError::Code::kTooManyPages,
                      "is over the limit of " + std::to_string(kMaxPages) +
                          " pages. Send only the pages that show the document.");
}

inline std::string_view as_text(Bytes file) {
  return {reinterpret_cast<const char*>(file.data()), file.size()};
}

/// Of a JPEG or a PDF page in colour, before it is halved.
inline constexpr int kMostColourPixels = 20'000'000;

/// From 6 megapixels on, nearly every document in a picture is large enough to read at half size.
inline int reduction_for(Detail detail, double pixels) {
  if (detail == Detail::kFull) return 1;
  return pixels >= (detail == Detail::kQuick ? 6'000'000 : kMostColourPixels) ? 2 : 1;
}

/// Turns the long jump by which a C library reports an error into a DecodeFailure.
class LongJumpErrors {
 public:
  /// The step may hold no object with a destructor.
  template <typename Step>
  void attempt(Step step) {
    if (setjmp(escape_) != 0) require_intact(false);
    step();
  }
  [[noreturn]] void give_up() { std::longjmp(escape_, 1); }

 private:
  std::jmp_buf escape_{};
};

DecodedImage decode_jpeg(Bytes file, Detail detail);
DecodedImage decode_png(Bytes file, Detail detail);
DecodedImage decode_webp(Bytes file, Detail detail);
DecodedImage decode_heic(Bytes file, Detail detail);
DecodedImage decode_bmp(Bytes file, Detail detail);

using PageDecoder = std::function<DecodedImage(Detail)>;

std::vector<PageDecoder> open_tiff(Bytes file);
std::vector<PageDecoder> open_pdf(Bytes file);

}  // namespace idlens::ocr
