#include <leptonica/allheaders.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "ocr/decode/canvas.h"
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

/// In bands, since a pixel of one bit takes up to 32 on the way.
DecodedImage from_palette(Bytes file, cv::Size size, Detail detail) {
  [[maybe_unused]] static const bool silenced = (leptSetStderrHandler([](const char* /*message*/) {}), true);
  constexpr int kBandPixels = 1 << 18;
  const bool in_colour = detail == Detail::kColour;
  DecodedImage image = blank_image(size, detail, {2.0 * file.size()});
  const OwnedPix stored = checked(pixReadMemBmp(file.data(), file.size()));
  require_intact(cv::Size(pixGetWidth(stored.get()), pixGetHeight(stored.get())) == size);
  RowWriter writer(image);
  const int band_rows = std::max(1, kBandPixels / size.width);
  for (int top = 0; top < size.height; top += band_rows) {
    const int rows = std::min(band_rows, size.height - top);
    const OwnedPix band = checked(pixCreate(size.width, rows, pixGetDepth(stored.get())));
    pixCopyColormap(band.get(), stored.get());
    pixRasterop(band.get(), 0, 0, size.width, rows, PIX_SRC, stored.get(), 0, top);
    const OwnedPix pix = checked(in_colour ? pixConvertTo32(band.get()) : pixConvertTo8(band.get(), 0));
    pixEndianByteSwap(pix.get());
    cv::Mat pixels(rows, size.width, in_colour ? CV_8UC4 : CV_8UC1, pixGetData(pix.get()),
                   4 * pixGetWpl(pix.get()));
    if (in_colour) cv::cvtColor(pixels, pixels, cv::COLOR_RGBA2RGB);
    writer.add(pixels);
  }
  return image;
}

/// The rows as they lie in the file.
cv::Mat stored_rows(Bytes file, const Header& header) {
  const int height = std::abs(header.height);
  const std::size_t stride = (std::size_t{header.depth} * header.width + 31) / 32 * 4;
  require_intact(header.pixels_offset + stride * height <= file.size());
  return {height, header.width, CV_8UC(header.depth / 8),
          const_cast<std::uint8_t*>(file.data()) + header.pixels_offset, stride};
}

/// As a scanner writes grey: each byte is its own brightness, so the palette has nothing to say.
bool is_plain_grey(Bytes file, const Header& header) {
  constexpr std::size_t kLevels = 256;
  const std::size_t palette = kHeaderOffset + offsetof(Header, size) + header.size;
  if (header.depth != 8 || palette + 4 * kLevels > std::min<std::size_t>(header.pixels_offset, file.size()))
    return false;
  for (std::size_t level = 0; level < kLevels; ++level) {
    if (std::ranges::count(file.subspan(palette + 4 * level, 3), level) != 3) return false;
  }
  return true;
}

DecodedImage from_grey(const cv::Mat& rows, const Header& header, Detail detail) {
  DecodedImage image = blank_image(rows.size(), detail);
  RowWriter writer(image);
  for (int y = 0; y < rows.rows; ++y) writer.add(rows.row(header.height > 0 ? rows.rows - 1 - y : y));
  return image;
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
DecodedImage from_colours(Bytes file, const Header& header, Detail detail) {
  const auto [to_grey, to_rgb] = conversions_for(header);
  const cv::Mat colours = stored_rows(file, header);
  DecodedImage image = blank_image(colours.size(), detail, {3.0 * colours.total()});
  cv::Mat pixels;
  cv::cvtColor(colours, pixels, detail == Detail::kColour ? to_rgb : to_grey);
  // Otherwise the fourth byte of a pixel is unused, and often zero.
  if (header.depth == 32 && header.compression == kBitFields && header.size >= kSizeWithAlphaMask &&
      header.alpha_mask == 0xFF000000) {
    lay_over_white(pixels, colours.data + 3, colours.step, 4);
  }
  if (header.height > 0) cv::flip(pixels, pixels, 0);
  RowWriter(image).add(pixels);
  return image;
}

}  // namespace

DecodedImage decode_bmp(Bytes file, Detail detail) {
  Header header{};
  require_intact(file.size() >= kHeaderOffset + offsetof(Header, masks));
  std::memcpy(&header, file.data() + kHeaderOffset, std::min(sizeof header, file.size() - kHeaderOffset));
  require_known_kind(header.size >= 40);
  require_allowed_size(header.width, std::abs(std::int64_t{header.height}));
  require_known_kind(header.compression == kUncompressed || header.compression == kBitFields);
  if (is_plain_grey(file, header)) return from_grey(stored_rows(file, header), header, detail);
  return header.depth <= 8 ? from_palette(file, {header.width, std::abs(header.height)}, detail)
                           : from_colours(file, header, detail);
}

}  // namespace idlens::ocr
