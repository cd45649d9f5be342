#include <png.h>

#include <algorithm>

#include "ocr/decode/canvas.h"
#include "ocr/decode/codecs.h"
#include "ocr/decode/orientation.h"
#include "ocr/decode/pixels.h"

namespace idlens::ocr {
namespace {

/// libpng unpacks whatever follows the last row, which may be a thousand times its size.
constexpr std::size_t kMostSurplusBytes = std::size_t{64} << 10;

/// libpng's state, reading from memory.
class PngReader {
 public:
  explicit PngReader(Bytes file) : unread_(file) {
    png = png_create_read_struct(
        PNG_LIBPNG_VER_STRING, this,
        [](png_structp state, const char* /*message*/) {
          static_cast<PngReader*>(png_get_error_ptr(state))->errors.give_up();
        },
        [](png_structp /*state*/, const char* /*message*/) {});
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
    png_set_read_fn(png, this, [](png_structp state, png_bytep target, std::size_t count) {
      auto& self = *static_cast<PngReader*>(png_get_io_ptr(state));
      if (self.is_past_last_row() && (self.surplus_bytes_ += count) > kMostSurplusBytes)
        png_error(state, "surplus");
      Bytes& unread = self.unread_;
      if (count > unread.size()) png_error(state, "truncated");
      std::copy_n(unread.begin(), count, target);
      unread = unread.subspan(count);
    });
  }
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;

  png_structp png = nullptr;
  png_infop info = nullptr;
  LongJumpErrors errors;

 private:
  /// While it still reads pixel data.
  [[nodiscard]] bool is_past_last_row() const {
    constexpr png_uint_32 kPixelChunk = 0x49444154;  // IDAT
    return png_get_io_chunk_type(png) == kPixelChunk &&
           (png_get_current_pass_number(png) >= PNG_INTERLACE_ADAM7_PASSES ||
            png_get_current_row_number(png) >= png_get_image_height(png, info));
  }

  Bytes unread_;
  std::size_t surplus_bytes_ = 0;
};

/// Asks for eight-bit grey, RGB or RGBA.
void read_header(png_structp png, png_infop info) {
#ifdef PNG_IGNORE_ADLER32  // Debian 13's libpng is built without it.
  // Each chunk's CRC covers the same bytes.
  png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
  // Text and profiles may unpack to anything, and are of no use here.
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, reinterpret_cast<png_const_bytep>("eXIf"), 1);
  png_read_info(png, info);
  png_set_expand(png);
  png_set_strip_16(png);
  if ((png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA) != 0 ||
      png_get_valid(png, info, PNG_INFO_tRNS) != 0) {
    png_set_gray_to_rgb(png);
  }
  png_read_update_info(png, info);
}

/// Row by row, so that the picture never exists whole in more channels than were asked for.
void read_pixels(PngReader& reader, DecodedImage& image) {
  const int width = image.stored_size.width;
  const int height = image.stored_size.height;
  const cv::Mat row(1, width, CV_8UC(png_get_channels(reader.png, reader.info)), cv::Scalar::all(0));
  const auto next_row = [&]() -> const cv::Mat& {
    reader.errors.attempt([&] { png_read_row(reader.png, row.data, nullptr); });
    return row;
  };
  if (png_get_interlace_type(reader.png, reader.info) == PNG_INTERLACE_NONE) {
    RowWriter writer(image);
    for (int y = 0; y < height; ++y) writer.add(next_row());
    return;
  }
  // Of the stored pixels that make one of a reduced image, the last to come stands for all.
  const int reduction = cvRound(image.reduction.width);
  const cv::Mat sparse(1, width, image.pixels.type());
  for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; ++pass) {
    const int columns = PNG_PASS_COLS(width, pass);
    for (int y = 0; columns > 0 && y < PNG_PASS_ROWS(height, pass); ++y) {
      copy_pixels(next_row(), sparse);
      for (int x = 0; x < columns; ++x) {
        std::copy_n(sparse.ptr(0, x), sparse.channels(),
                    image.pixels.ptr(PNG_ROW_FROM_PASS_ROW(y, pass) / reduction,
                                     PNG_COL_FROM_PASS_COL(x, pass) / reduction));
      }
    }
  }
}

}  // namespace

DecodedImage decode_png(Bytes file, Detail detail) {
  PngReader reader(file);
  reader.errors.attempt([&] { read_header(reader.png, reader.info); });
  const png_uint_32 width = png_get_image_width(reader.png, reader.info);
  const png_uint_32 height = png_get_image_height(reader.png, reader.info);
  require_allowed_size(width, height);

  const cv::Size size(static_cast<int>(width), static_cast<int>(height));
  DecodedImage image = blank_image(size, detail);
  read_pixels(reader, image);
  // The EXIF chunk may follow the pixels.
  reader.errors.attempt([&] { png_read_end(reader.png, reader.info); });
  png_uint_32 length = 0;
  png_bytep exif = nullptr;
  if (png_get_eXIf_1(reader.png, reader.info, &length, &exif) != 0)
    image.orientation = exif_orientation({exif, length});
  return image;
}

}  // namespace idlens::ocr
