#include <spng.h>

#include <memory>
#include <opencv2/imgproc.hpp>

#include "ocr/decode/codecs.h"
#include "ocr/decode/orientation.h"

namespace idlens::ocr {
namespace {

/// Bounds what compressed text and profile chunks may unpack to.
constexpr std::size_t kMaxMetadataBytes = std::size_t{32} << 20;

/// Where the pixels of each Adam7 pass start on a row, and how far apart they are.
struct Pass {
  int first;
  int step;
};
constexpr Pass kAdam7[] = {{0, 8}, {4, 8}, {0, 4}, {2, 4}, {0, 2}, {1, 2}, {0, 1}};

void to_grey(const cv::Mat& row, cv::Mat1b& grey) {
  if (row.channels() == 1) return row.copyTo(grey);
  cv::cvtColor(row, grey, row.channels() == 4 ? cv::COLOR_RGBA2GRAY : cv::COLOR_RGB2GRAY);
  if (row.channels() != 4) return;
  const std::uint8_t* colours = row.data;
  std::uint8_t* pixels = grey.data;
  for (int x = 0, width = row.cols; x < width; ++x) pixels[x] = over_white(pixels[x], colours[4 * x + 3]);
}

}  // namespace

GreyImage decode_png(Bytes file) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> owner(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32),
                                                                  spng_ctx_free);
  spng_ctx* png = owner.get();
  spng_ihdr header{};
  require_intact(spng_set_png_buffer(png, file.data(), file.size()) == 0 &&
                 spng_set_chunk_limits(png, kMaxMetadataBytes, kMaxMetadataBytes) == 0 &&
                 spng_get_ihdr(png, &header) == 0);
  require_allowed_size(header.width, header.height);

  spng_trns transparent_colours{};
  const bool has_alpha = header.color_type == SPNG_COLOR_TYPE_GRAYSCALE_ALPHA ||
                         header.color_type == SPNG_COLOR_TYPE_TRUECOLOR_ALPHA ||
                         spng_get_trns(png, &transparent_colours) == 0;
  const bool is_grey = header.color_type == SPNG_COLOR_TYPE_GRAYSCALE && header.bit_depth <= 8 && !has_alpha;
  const int format = has_alpha ? SPNG_FMT_RGBA8 : is_grey ? SPNG_FMT_G8 : SPNG_FMT_RGB8;
  require_intact(spng_decode_image(png, nullptr, 0, format, SPNG_DECODE_PROGRESSIVE | SPNG_DECODE_TRNS) == 0);

  // Row by row, so that the colour picture never exists whole.
  GreyImage image{cv::Mat1b(static_cast<int>(header.height), static_cast<int>(header.width))};
  const cv::Mat row = cv::Mat::zeros(1, image.pixels.cols, CV_8UC(has_alpha ? 4 : is_grey ? 1 : 3));
  cv::Mat1b sparse;
  for (int status = 0; status != SPNG_EOI;) {
    spng_row_info place{};
    require_intact(spng_get_row_info(png, &place) == 0);
    status = spng_decode_scanline(png, row.data, row.total() * row.elemSize());
    require_intact(status == 0 || status == SPNG_EOI);
    cv::Mat1b grey = image.pixels.row(static_cast<int>(place.row_num));
    to_grey(row, header.interlace_method == 0 ? grey : sparse);
    if (header.interlace_method == 0) continue;
    const Pass pass = kAdam7[place.pass];
    for (int x = pass.first, from = 0; x < grey.cols; x += pass.step) grey(x) = sparse(from++);
  }

  spng_exif exif{};
  spng_decode_chunks(png);  // The EXIF chunk may follow the pixels. Damage there loses nothing else.
  if (spng_get_exif(png, &exif) == 0) {
    image.orientation = exif_orientation({reinterpret_cast<const std::uint8_t*>(exif.data), exif.length});
  }
  return image;
}

}  // namespace idlens::ocr
