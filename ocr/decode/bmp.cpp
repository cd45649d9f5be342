#include <leptonica/allheaders.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "ocr/decode/codecs.h"
#include "ocr/decode/grey.h"

namespace idlens::ocr {
namespace {

struct DestroyPix {
  void operator()(PIX* pix) const { pixDestroy(&pix); }
};
using OwnedPix = std::unique_ptr<PIX, DestroyPix>;

OwnedPix checked(PIX* pix) {
  require_intact(pix != nullptr);
  return OwnedPix(pix);
}

using Masks = std::array<std::uint32_t, 3>;

/// As in every version since Windows 3.
struct Header {
  std::uint32_t pixels_offset;
  std::uint32_t size;
  std::int32_t width;
  std::int32_t height;  ///< Negative when the top row comes first.
  std::uint16_t planes;
  std::uint16_t depth;
  std::uint32_t compression;
  std::array<std::uint32_t, 5> unused;
  Masks masks;               ///< Of red, green and blue, with bit fields only.
  std::uint32_t alpha_mask;  ///< In the longer headers only.
};
constexpr std::size_t kHeaderOffset = 10;
constexpr std::uint32_t kSizeWithAlphaMask = 56;
constexpr std::uint32_t kUncompressed = 0;
constexpr std::uint32_t kBitFields = 3;

cv::Mat1b from_palette(Bytes file) {
  [[maybe_unused]] static const bool silenced = (leptSetStderrHandler([](const char* /*message*/) {}), true);
  const OwnedPix grey = checked(pixConvertTo8(checked(pixReadMemBmp(file.data(), file.size())).get(), 0));
  pixEndianByteSwap(grey.get());
  const cv::Mat1b pixels(pixGetHeight(grey.get()), pixGetWidth(grey.get()),
                         reinterpret_cast<std::uint8_t*>(pixGetData(grey.get())), 4 * pixGetWpl(grey.get()));
  return pixels.clone();
}

cv::ColorConversionCodes conversion_for(const Header& header) {
  const auto has = [&](int depth, const Masks& masks) {
    return header.depth == depth && (header.compression == kUncompressed || header.masks == masks);
  };
  if (has(16, {0x7C00, 0x3E0, 0x1F})) return cv::COLOR_BGR5552GRAY;
  if (has(16, {0xF800, 0x7E0, 0x1F})) return cv::COLOR_BGR5652GRAY;
  require_known_kind(has(24, {0xFF0000, 0xFF00, 0xFF}) || has(32, {0xFF0000, 0xFF00, 0xFF}));
  return cv::COLOR_BGR2GRAY;
}

/// Leptonica refuses bit fields, and takes 16-bit colour for grey.
cv::Mat1b from_colours(Bytes file, const Header& header) {
  const cv::ColorConversionCodes conversion = conversion_for(header);
  const int height = std::abs(header.height);
  const std::size_t stride = (std::size_t{header.depth} * header.width + 31) / 32 * 4;
  require_intact(header.pixels_offset + stride * height <= file.size());
  const cv::Mat colours(height, header.width, CV_8UC(header.depth / 8),
                        const_cast<std::uint8_t*>(file.data()) + header.pixels_offset, stride);
  cv::Mat1b grey;
  cv::cvtColor(colours, grey, conversion);
  // Otherwise the fourth byte of a pixel is unused, and often zero.
  if (header.depth == 32 && header.compression == kBitFields && header.size >= kSizeWithAlphaMask &&
      header.alpha_mask == 0xFF000000) {
    lay_over_white(grey, colours.data + 3, stride, 4);
  }
  if (header.height > 0) cv::flip(grey, grey, 0);
  return grey;
}

}  // namespace

GreyImage decode_bmp(Bytes file, Detail /*detail*/) {
  Header header{};
  require_intact(file.size() >= kHeaderOffset + offsetof(Header, masks));
  std::memcpy(&header, file.data() + kHeaderOffset, std::min(sizeof header, file.size() - kHeaderOffset));
  require_known_kind(header.size >= 40);
  require_allowed_size(header.width, std::abs(std::int64_t{header.height}));
  require_known_kind(header.compression == kUncompressed || header.compression == kBitFields);
  return {header.depth <= 8 ? from_palette(file) : from_colours(file, header)};
}

}  // namespace idlens::ocr
