// Why a file could not be decoded, and the limits on what is tried.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace idlens::ocr {

inline constexpr std::size_t kMaxImageBytes = std::size_t{25} << 20;
inline constexpr std::int64_t kMaxImagePixels = 120'000'000;
inline constexpr int kMaxPages = 20;
/// Of all the pages of a TIFF file: the most pages allowed, as 12-megapixel photos.
inline constexpr std::int64_t kMaxFilePixels = 250'000'000;

struct ImageError {
  enum class Code : std::uint8_t {
    kEmpty,
    kTooManyBytes,
    kTooManyPixels,
    kTooManyPages,
    kTooComplex,  ///< It would take too much time or memory to decode.
    kUnknownFormat,
    kLocked,
    kNoPdfTools,
    kDamaged,
  };
  Code code;
  std::string message;  ///< Names the cause for a person. Holds nothing from the file.
};

}  // namespace idlens::ocr
