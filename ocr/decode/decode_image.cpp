#include "ocr/decode/decode_image.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "ocr/decode/canvas.h"
#include "ocr/decode/codecs.h"

namespace idlens::ocr {
namespace {

using namespace std::string_view_literals;
using Code = ImageError::Code;

template <DecodedImage (*Decode)(Bytes, Detail)>
std::vector<PageDecoder> one_page(Bytes file) {
  return {[file](Detail detail) { return Decode(file, detail); }};
}

struct Format {
  std::string_view name;
  std::size_t offset;
  std::string_view signature;
  std::vector<PageDecoder> (*open)(Bytes);  ///< Null for a format that we can name but not read.
  std::size_t leeway = 0;                   ///< How much later than the offset the signature may begin.
};

constexpr std::array kFormats = {
    Format{"JPEG", 0, "\xFF\xD8\xFF", one_page<decode_jpeg>},
    Format{"PNG", 0, "\x89PNG", one_page<decode_png>},
    Format{"WebP", 8, "WEBP", one_page<decode_webp>},
    Format{"BMP", 0, "BM", one_page<decode_bmp>},
    Format{"TIFF", 0, "II*\0"sv, open_tiff},
    Format{"TIFF", 0, "MM\0*"sv, open_tiff},
    Format{"TIFF", 0, "II+\0"sv, open_tiff},
    Format{"TIFF", 0, "MM\0+"sv, open_tiff},
    Format{"HEIC", 4, "ftyphei", one_page<decode_heic>},
    Format{"HEIC", 4, "ftypmif1", one_page<decode_heic>},
    Format{"AVIF or video", 4, "ftyp", nullptr},
    Format{"GIF", 0, "GIF8", nullptr},
    Format{"a ZIP archive or an office document", 0, "PK\3\4", nullptr},
    Format{"PDF", 0, "%PDF-", open_pdf, 1000},
};

const Format* format_of(Bytes file) {
  const auto* format = std::ranges::find_if(kFormats, [&](const Format& candidate) {
    const std::string_view place = as_text(file).substr(std::min(candidate.offset, file.size()),
                                                        candidate.leeway + candidate.signature.size());
    return place.find(candidate.signature) != std::string_view::npos;
  });
  return format == kFormats.end() ? nullptr : format;
}

template <typename Step>
std::variant<std::invoke_result_t<Step>, ImageError> attempt(const Format& format, Step step) {
  try {
    return step();
  } catch (const DecodeFailure& failure) {
    return ImageError{failure.code, "The " + std::string(format.name) + " file " + failure.fault};
  }
}

/// The decoder's own memory is free again once it has returned.
DecodedImage decode_for_reading(const PageDecoder& decode, Detail detail) {
  DecodedImage image = decode(detail);
  image.memory->shrink_to(
      bytes_to_read(static_cast<std::int64_t>(image.pixels.total()) * image.pixels.channels()));
  return image;
}

}  // namespace

std::variant<std::vector<Page>, ImageError> open_pages(Bytes file) {
  if (file.empty()) return ImageError{Code::kEmpty, "The file is empty."};
  if (file.size() > kMaxImageBytes) {
    return ImageError{Code::kTooManyBytes,
                      "The image is over the limit of " + std::to_string(kMaxImageBytes >> 20) + " MiB."};
  }
  const Format* format = format_of(file);
  if (format == nullptr || format->open == nullptr) {
    const std::string cause = format == nullptr ? "not an image in a known format"
                                                : std::string(format->name) + ", which is not read";
    return ImageError{Code::kUnknownFormat,
                      "The file is " + cause + ". Send JPEG, PNG, WebP, HEIC, BMP, TIFF or PDF."};
  }
  return attempt(*format, [&] {
    std::vector<Page> pages;
    for (const PageDecoder& decode : format->open(file)) {
      pages.emplace_back([=](Detail detail) {
        return attempt(*format, [&] { return decode_for_reading(decode, detail); });
      });
    }
    return pages;
  });
}

}  // namespace idlens::ocr
