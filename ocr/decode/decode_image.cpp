#include "ocr/decode/decode_image.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "ocr/decode/codecs.h"

namespace idlens::ocr {
namespace {

using namespace std::string_view_literals;
using Code = ImageError::Code;

struct Format {
  std::string_view name;
  std::size_t offset;
  std::string_view signature;
  GreyImage (*decode)(Bytes);  ///< Null for a format that we can name but not read.
};

constexpr std::array kFormats = {
    Format{"JPEG", 0, "\xFF\xD8\xFF", decode_jpeg},
    Format{"PNG", 0, "\x89PNG", decode_png},
    Format{"WebP", 8, "WEBP", decode_webp},
    Format{"BMP", 0, "BM", decode_bmp},
    Format{"TIFF", 0, "II*\0"sv, decode_tiff},
    Format{"TIFF", 0, "MM\0*"sv, decode_tiff},
    Format{"PDF", 0, "%PDF", nullptr},
    Format{"GIF", 0, "GIF8", nullptr},
    Format{"HEIC", 4, "ftyphei", decode_heic},
    Format{"HEIC", 4, "ftypmif1", decode_heic},
    Format{"AVIF or video", 4, "ftyp", nullptr},
};

const Format* format_of(Bytes file) {
  const std::string_view content(reinterpret_cast<const char*>(file.data()), file.size());
  const auto* format = std::ranges::find_if(kFormats, [&](const Format& candidate) {
    return content.substr(std::min(candidate.offset, content.size())).starts_with(candidate.signature);
  });
  return format == kFormats.end() ? nullptr : format;
}

}  // namespace

std::variant<GreyImage, ImageError> decode_image(Bytes file, Detail detail) {
  if (file.empty()) return ImageError{Code::kEmpty, "The file is empty."};
  if (file.size() > kMaxImageBytes) {
    return ImageError{Code::kTooManyBytes,
                      "The image is over the limit of " + std::to_string(kMaxImageBytes >> 20) + " MiB."};
  }
  const Format* format = format_of(file);
  if (format == nullptr || format->decode == nullptr) {
    const std::string cause = format == nullptr ? "not an image in a known format"
                                                : std::string(format->name) + ", which is not read";
    return ImageError{Code::kUnknownFormat,
                      "The file is " + cause + ". Send JPEG, PNG, WebP, HEIC, BMP or TIFF."};
  }
  try {
    return detail == Detail::kQuick && format->decode == decode_jpeg ? decode_jpeg_quickly(file)
                                                                     : format->decode(file);
  } catch (const DecodeFailure& failure) {
    if (failure.code == Code::kUnknownFormat) {
      return ImageError{
          failure.code,
          "This " + std::string(format->name) +
              " file has a compression or kind of pixel that is not read. Save it as PNG or JPEG."};
    }
    if (failure.code == Code::kTooManyPixels) {
      return ImageError{failure.code, "The image is over the limit of " +
                                          std::to_string(kMaxImagePixels / 1'000'000) + " megapixels."};
    }
    return ImageError{failure.code, "The " + std::string(format->name) + " file is truncated or damaged."};
  }
}

}  // namespace idlens::ocr
