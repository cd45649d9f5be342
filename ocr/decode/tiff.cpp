#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <opencv2/imgproc.hpp>

#include "ocr/decode/canvas.h"
#include "ocr/decode/codecs.h"

namespace idlens::ocr {
namespace {

/// Enough for a picture of the most pixels allowed that is stored as one strip of RGB.
constexpr tmsize_t kLargestAllocation = 3 * kMaxImagePixels;
constexpr int kBandRows = 64;
/// As libpng has it. Each row has a cost of its own, however narrow it is.
constexpr std::uint32_t kLongestSide = 1'000'000;
/// Four samples of 16 bits.
constexpr double kMostBytesPerPixel = 8;
/// A small picture may lie in one tile of this side.
constexpr double kLargestTileSide = 2048;

struct Source {
  Bytes file;
  toff_t position = 0;
  /// Any number of strips may name the same bytes.
  std::int64_t allowance = 4 * std::ssize(file) + (std::int64_t{64} << 20);
};

Source& source_of(thandle_t handle) { return *static_cast<Source*>(handle); }

tmsize_t read_bytes(thandle_t handle, void* target, tmsize_t count) {
  auto& [file, position, allowance] = source_of(handle);
  const Bytes rest = file.subspan(std::min<toff_t>(position, file.size()));
  count = std::min<tmsize_t>(count, std::ssize(rest));
  if ((allowance -= count) < 0) return 0;
  std::copy_n(rest.begin(), count, static_cast<std::uint8_t*>(target));
  position += count;
  return count;
}

toff_t seek(thandle_t handle, toff_t offset, int whence) {
  auto& [file, position, allowance] = source_of(handle);
  return position = offset + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position : file.size());
}

std::unique_ptr<TIFF, decltype(&TIFFClose)> open_source(Source& source) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  const auto stay_silent = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), stay_silent, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), stay_silent, nullptr);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kLargestAllocation);
  TIFF* tiff = TIFFClientOpenExt(
      "image", "r", &source, read_bytes, read_bytes, seek, [](thandle_t) { return 0; },
      [](thandle_t handle) -> toff_t { return source_of(handle).file.size(); }, nullptr, nullptr,
      options.get());
  require_intact(tiff != nullptr);
  return {tiff, TIFFClose};
}

/// The tag's value, its default, or else zero.
template <typename Value>
Value field(TIFF* tiff, std::uint32_t tag) {
  Value value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

cv::Size stored_size(TIFF* tiff) {
  const auto width = field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
  const auto height = field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  require_allowed_size(width, height);
  require_intact(std::max(width, height) <= kLongestSide);
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// The size with square pixels. A fax at standard resolution has half as many lines to the inch as dots.
cv::Size square_size(TIFF* tiff) {
  cv::Size size = stored_size(tiff);
  const float tallness = field<float>(tiff, TIFFTAG_XRESOLUTION) / field<float>(tiff, TIFFTAG_YRESOLUTION);
  if (tallness > 1.1F && tallness < 4.5F) size.height = cvRound(size.height * tallness);
  if (1 / tallness > 1.1F && 1 / tallness < 4.5F) size.width = cvRound(size.width / tallness);
  require_allowed_size(size.width, size.height);
  return size;
}

/// Whole strips or tiles, since libtiff decodes each from its start.
int band_rows(TIFF* tiff, int height) {
  const auto rows =
      field<std::uint32_t>(tiff, TIFFIsTiled(tiff) != 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  const int unit = static_cast<int>(std::clamp<std::uint32_t>(rows, 1, height));
  return std::min(height, unit * std::max(1, kBandRows / unit));
}

/// Any kind of pixel, by way of RGBA. In bands, so that the colour picture need not exist whole.
void read_bands(TIFF* tiff, cv::Size size, RowWriter& writer) {
  TIFFRGBAImage reader{};
  char unused_message[1024];
  require_known_kind(TIFFRGBAImageBegin(&reader, tiff, 1, unused_message) != 0);
  const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> owner(&reader, TIFFRGBAImageEnd);
  reader.req_orientation = reader.orientation;  // Rows as they are stored.
  cv::Mat4b band(band_rows(tiff, size.height), size.width);
  for (int top = 0; top < size.height; top += band.rows) {
    const int rows = std::min(band.rows, size.height - top);
    reader.row_offset = top;
    require_intact(TIFFRGBAImageGet(&reader, band.ptr<std::uint32_t>(), reader.width, rows) != 0);
    // libtiff has multiplied colours by their opacity, though grey only if the file had.
    if (reader.alpha == EXTRASAMPLE_ASSOCALPHA ||
        (reader.alpha != 0 && reader.photometric == PHOTOMETRIC_RGB))
      cv::cvtColor(band, band, cv::COLOR_mRGBA2RGBA);
    writer.add(band.rowRange(0, rows));
  }
}

/// Whether it is black and white, eight-bit grey or RGB in strips, as scanners and faxes write.
bool has_plain_rows(TIFF* tiff) {
  const auto is = [&](int photometric, int samples, int bits) {
    std::uint16_t stated = 0;
    return TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &stated) != 0 && stated == photometric &&
           field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) == samples &&
           field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) == bits;
  };
  const auto compression = field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION);
  return TIFFIsTiled(tiff) == 0 && TIFFIsCODECConfigured(compression) != 0 &&
         compression != COMPRESSION_OJPEG && compression != COMPRESSION_JBIG &&
         field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG &&
         (is(PHOTOMETRIC_MINISWHITE, 1, 1) || is(PHOTOMETRIC_MINISBLACK, 1, 1) ||
          is(PHOTOMETRIC_MINISBLACK, 1, 8) || is(PHOTOMETRIC_RGB, 3, 8));
}

/// A byte of eight black and white pixels to its eight bytes.
constexpr auto kUnpacked = [] {
  std::array<std::array<std::uint8_t, 8>, 256> table{};
  for (int i = 0; i < 256 * 8; ++i) table[i / 8][i % 8] = (i / 8 << i % 8 & 0x80) != 0 ? 255 : 0;
  return table;
}();

/// Several times quicker than by way of RGBA.
void read_plain_rows(TIFF* tiff, cv::Size size, RowWriter& writer) {
  const bool is_packed = field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) == 1;
  const int flip = field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE ? 255 : 0;
  std::vector<std::uint8_t> stored(TIFFScanlineSize(tiff));
  require_intact(!stored.empty());
  std::vector<std::array<std::uint8_t, 8>> unpacked(is_packed ? stored.size() : 0);
  const cv::Mat row(1, size.width, CV_8UC(field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL)),
                    is_packed ? unpacked.front().data() : stored.data());
  for (int y = 0; y < size.height; ++y) {
    require_intact(TIFFReadScanline(tiff, stored.data(), y) == 1);
    for (std::size_t i = 0; i < unpacked.size(); ++i) unpacked[i] = kUnpacked[stored[i] ^ flip];
    writer.add(row);
  }
}

/// libtiff unpacks every sample of every strip or tile, however few of them the picture shows.
void require_little_unseen(TIFF* tiff, cv::Size size) {
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  const double unpacked = is_tiled ? static_cast<double>(TIFFTileSize64(tiff)) * TIFFNumberOfTiles(tiff)
                                   : static_cast<double>(TIFFStripSize64(tiff)) * TIFFNumberOfStrips(tiff);
  // Twice, since the last strip or tile counts as whole.
  require_known_kind(unpacked <=
                     kMostBytesPerPixel * (2.0 * size.area() + kLargestTileSide * kLargestTileSide));
}

DecoderBytes decoder_bytes(TIFF* tiff, cv::Size size) {
  constexpr std::array kStreamed{COMPRESSION_NONE,      COMPRESSION_CCITTRLE,     COMPRESSION_CCITTFAX3,
                                 COMPRESSION_CCITTFAX4, COMPRESSION_LZW,          COMPRESSION_PACKBITS,
                                 COMPRESSION_DEFLATE,   COMPRESSION_ADOBE_DEFLATE};
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  const auto piece = static_cast<double>(is_tiled ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff));
  // libtiff copies a strip or tile as it is stored, and some codecs hold one whole, at two bytes a sample.
  double bytes = static_cast<double>(source_of(TIFFClientdata(tiff)).file.size());
  if (std::ranges::count(kStreamed, field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION)) == 0) bytes += 2 * piece;
  if (!has_plain_rows(tiff)) {
    const bool has_planes = field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    bytes += (has_planes ? 4 : 1) * piece + 4.0 * band_rows(tiff, size.height) * size.width;
  }
  const cv::Size square = square_size(tiff);
  return {bytes, square == size ? 0 : 4.0 * square.area() / size.area()};
}

DecodedImage decode_directory(Bytes file, tdir_t directory, Detail detail) {
  Source source{file};
  const auto tiff = open_source(source);
  require_intact(TIFFSetDirectory(tiff.get(), directory) != 0);
  const int orientation = field<std::uint16_t>(tiff.get(), TIFFTAG_ORIENTATION);
  const cv::Size size = stored_size(tiff.get());
  require_little_unseen(tiff.get(), size);
  DecodedImage image = blank_image(size, detail, decoder_bytes(tiff.get(), size));
  image.orientation = orientation >= 1 && orientation <= 8 ? orientation : 1;
  RowWriter writer(image);
  if (has_plain_rows(tiff.get())) {
    read_plain_rows(tiff.get(), size, writer);
  } else {
    read_bands(tiff.get(), size, writer);
  }

  if (cv::Size square = square_size(tiff.get()); square != size) {
    square = (square + cv::Size(image.reduction) - cv::Size(1, 1)) / cvRound(image.reduction.width);
    cv::resize(image.pixels, image.pixels, square);
    image.reduction = {static_cast<float>(size.width) / square.width,
                       static_cast<float>(size.height) / square.height};
  }
  return image;
}

}  // namespace

std::vector<PageDecoder> open_tiff(Bytes file) {
  Source source{file};
  const auto tiff = open_source(source);
  std::vector<PageDecoder> pages;
  std::int64_t pixels = 0;
  for (tdir_t directory = 0;; ++directory) {
    // Thumbnails and masks are no pages, but a file may hold only so many of them.
    require_allowed_pages(1 + directory / 4);
    if ((field<std::uint32_t>(tiff.get(), TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) ==
        0) {
      pages.emplace_back([=](Detail detail) { return decode_directory(file, directory, detail); });
      pixels += square_size(tiff.get()).area();
    }
    if (TIFFLastDirectory(tiff.get()) != 0) break;
    require_intact(TIFFReadDirectory(tiff.get()) != 0);
  }
  require_allowed_pages(std::ssize(pages));
  require_allowed_size(pixels, 1, kMaxFilePixels);
  return pages;
}

}  // namespace idlens::ocr
