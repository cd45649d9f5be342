// Why a file could not be decoded, and the limits on what is tried.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace idlens::ocr {

inline constexpr std::size_t kMaxImageBytes = std::size_t{25} << 20;
inline constexpr std::int64_t kMaxImagePixels = 120'000'000;

struct ImageError {
  enum class Code : std::uint8_t { kEmpty, kTooManyBytes, kTooManyPixels, kUnknownFormat, kDamaged };
  Code code;
  std::string message;  ///< Names the cause for a person. Holds nothing from the file.
};

}  // namespace idlens::ocr
