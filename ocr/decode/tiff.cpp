#include <tiffio.h>

#include <algorithm>
#include <cstdio>
#include <memory>

#include "ocr/decode/codecs.h"
#include "ocr/decode/grey.h"

namespace idlens::ocr {
namespace {

/// Enough for a picture of the most pixels allowed that is stored as one strip of RGB.
constexpr tmsize_t kLargestAllocation = 3 * kMaxImagePixels;
constexpr int kBandRows = 64;

struct Source {
  Bytes file;
  toff_t position = 0;
};

Source& source_of(thandle_t handle) { return *static_cast<Source*>(handle); }

tmsize_t read_bytes(thandle_t handle, void* target, tmsize_t count) {
  auto& [file, position] = source_of(handle);
  const Bytes rest = file.subspan(std::min<toff_t>(position, file.size()));
  count = std::min<tmsize_t>(count, std::ssize(rest));
  std::copy_n(rest.begin(), count, static_cast<std::uint8_t*>(target));
  position += count;
  return count;
}

toff_t seek(thandle_t handle, toff_t offset, int whence) {
  auto& [file, position] = source_of(handle);
  return position = offset + (whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position : file.size());
}

std::unique_ptr<TIFF, decltype(&TIFFClose)> open_tiff(Source& source) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  const auto stay_silent = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), stay_silent, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), stay_silent, nullptr);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), kLargestAllocation);
  return {TIFFClientOpenExt(
              "image", "r", &source, read_bytes, read_bytes, seek, [](thandle_t) { return 0; },
              [](thandle_t handle) -> toff_t { return source_of(handle).file.size(); }, nullptr, nullptr,
              options.get()),
          TIFFClose};
}

/// Whole strips or tiles, since libtiff decodes each from its start.
int band_rows(TIFF* tiff, int height) {
  std::uint32_t rows = 1;
  TIFFGetFieldDefaulted(tiff, TIFFIsTiled(tiff) != 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &rows);
  const int unit = static_cast<int>(std::clamp<std::uint32_t>(rows, 1, height));
  return std::min(height, unit * std::max(1, kBandRows / unit));
}

}  // namespace

GreyImage decode_tiff(Bytes file) {
  Source source{file};
  const auto tiff = open_tiff(source);
  require_intact(tiff != nullptr);
  TIFFRGBAImage reader{};
  char unused_message[1024];
  if (TIFFRGBAImageBegin(&reader, tiff.get(), 1, unused_message) == 0)
    throw DecodeFailure(ImageError::Code::kUnknownFormat);
  const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> owner(&reader, TIFFRGBAImageEnd);
  require_allowed_size(reader.width, reader.height);

  const bool is_oriented = reader.orientation >= 1 && reader.orientation <= 8;
  GreyImage image{cv::Mat1b(static_cast<int>(reader.height), static_cast<int>(reader.width)),
                  is_oriented ? reader.orientation : 1};
  reader.req_orientation = reader.orientation;  // Rows as they are stored.
  // In bands, so that the colour picture never exists whole.
  cv::Mat4b band(band_rows(tiff.get(), image.pixels.rows), image.pixels.cols);
  for (int top = 0; top < image.pixels.rows; top += band.rows) {
    const int rows = std::min(band.rows, image.pixels.rows - top);
    reader.row_offset = top;
    require_intact(TIFFRGBAImageGet(&reader, band.ptr<std::uint32_t>(), reader.width, rows) != 0);
    to_grey(band.rowRange(0, rows), image.pixels.rowRange(top, top + rows));
  }
  return image;
}

}  // namespace idlens::ocr
