#include <leptonica/allheaders.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "ocr/decode/codecs.h"
#include "ocr/decode/pixels.h"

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

cv::Mat from_palette(Bytes file, Detail detail) {
  [[maybe_unused]] static const bool silenced = (leptSetStderrHandler([](const char* /*message*/) {}), true);
  const bool in_colour = detail == Detail::kColour;
  const OwnedPix stored = checked(pixReadMemBmp(file.data(), file.size()));
  const OwnedPix pix = checked(in_colour ? pixConvertTo32(stored.get()) : pixConvertTo8(stored.get(), 0));
  pixEndianByteSwap(pix.get());
  const cv::Mat pixels(pixGetHeight(pix.get()), pixGetWidth(pix.get()), in_colour ? CV_8UC4 : CV_8UC1,
                       pixGetData(pix.get()), 4 * pixGetWpl(pix.get()));
  if (!in_colour) return pixels.clone();
  cv::Mat rgb;
  cv::cvtColor(pixels, rgb, cv::COLOR_RGBA2RGB);
  return rgb;
}

/// To grey, and to RGB.
std::pair<int, int> conversions_for(const Header& header) {
  const auto has = [&](int depth, const Masks& masks) {
    return header.depth == depth && (header.compression == kUncompressed || header.masks == masks);
  };
  if (has(16, {0x7C00, 0x3E0, 0x1F})) return {cv::COLOR_BGR5552GRAY, cv::COLOR_BGR5552RGB};
  if (has(16, {0xF800, 0x7E0, 0x1F})) return {cv::COLOR_BGR5652GRAY, cv::COLOR_BGR5652RGB};
  require_known_kind(has(24, {0xFF0000, 0xFF00, 0xFF}) || has(32, {0xFF0000, 0xFF00, 0xFF}));
  return {cv::COLOR_BGR2GRAY, header.depth == 24 ? cv::COLOR_BGR2RGB : cv::COLOR_BGRA2RGB};
}

/// Leptonica refuses bit fields, and takes 16-bit colour for grey.
cv::Mat from_colours(Bytes file, const Header& header, Detail detail) {
  const auto [to_grey, to_rgb] = conversions_for(header);
  const int height = std::abs(header.height);
  const std::size_t stride = (std::size_t{header.depth} * header.width + 31) / 32 * 4;
  require_intact(header.pixels_offset + stride * height <= file.size());
  const cv::Mat colours(height, header.width, CV_8UC(header.depth / 8),
                        const_cast<std::uint8_t*>(file.data()) + header.pixels_offset, stride);
  cv::Mat pixels;
  cv::cvtColor(colours, pixels, detail == Detail::kColour ? to_rgb : to_grey);
  // Otherwise the fourth byte of a pixel is unused, and often zero.
  if (header.depth == 32 && header.compression == kBitFields && header.size >= kSizeWithAlphaMask &&
      header.alpha_mask == 0xFF000000) {
    lay_over_white(pixels, colours.data + 3, stride, 4);
  }
  if (header.height > 0) cv::flip(pixels, pixels, 0);
  return pixels;
}

}  // namespace

DecodedImage decode_bmp(Bytes file, Detail detail) {
  Header header{};
  require_intact(file.size() >= kHeaderOffset + offsetof(Header, masks));
  std::memcpy(&header, file.data() + kHeaderOffset, std::min(sizeof header, file.size() - kHeaderOffset));
  require_known_kind(header.size >= 40);
  require_allowed_size(header.width, std::abs(std::int64_t{header.height}));
  require_known_kind(header.compression == kUncompressed || header.compression == kBitFields);
  return {header.depth <= 8 ? from_palette(file, detail) : from_colours(file, header, detail)};
}

}  // namespace idlens::ocr
