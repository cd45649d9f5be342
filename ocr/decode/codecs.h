// One decoder for each format. Each throws a DecodeFailure, which decode_image turns into a value.
#pragma once

#include <csetjmp>
#include <cstdint>
#include <exception>

#include "ocr/decode/decode_image.h"

namespace idlens::ocr {

struct DecodeFailure : std::exception {
  explicit DecodeFailure(ImageError::Code failure_code) : code(failure_code) {}
  ImageError::Code code;
};

inline void require_intact(bool intact) {
  if (!intact) throw DecodeFailure(ImageError::Code::kDamaged);
}

inline void require_allowed_size(std::int64_t width, std::int64_t height) {
  require_intact(width > 0 && height > 0);
  if (width > kMaxImagePixels / height) throw DecodeFailure(ImageError::Code::kTooManyPixels);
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

GreyImage decode_jpeg(Bytes file);
GreyImage decode_jpeg_quickly(Bytes file);
GreyImage decode_png(Bytes file);
GreyImage decode_webp(Bytes file);
GreyImage decode_heic(Bytes file);
GreyImage decode_bmp(Bytes file);
GreyImage decode_tiff(Bytes file);

}  // namespace idlens::ocr
