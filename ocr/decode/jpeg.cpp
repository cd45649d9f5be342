#include <cstdio>
// jpeglib.h needs FILE to be declared first.
#include <jerror.h>
#include <jpeglib.h>

#include <algorithm>

#include "ocr/decode/canvas.h"
#include "ocr/decode/codecs.h"
#include "ocr/decode/orientation.h"
#include "ocr/decode/pixels.h"

namespace idlens::ocr {
namespace {

/// Encoders write about ten; a file with thousands takes minutes to decode.
constexpr int kMaxProgressiveScans = 100;

/// libjpeg's state.
class Decompressor {
 public:
  Decompressor() {
    info.err = jpeg_std_error(&handlers_);
    info.client_data = this;
    handlers_.error_exit = give_up;
    handlers_.emit_message = [](j_common_ptr common, int /*level*/) {
      // libjpeg only warns when it runs out of pixel data, and fills the rest of the picture with grey.
      if (common->err->msg_code == JWRN_HIT_MARKER) give_up(common);
    };
    progress_.progress_monitor = [](j_common_ptr common) {
      if (reinterpret_cast<j_decompress_ptr>(common)->input_scan_number > kMaxProgressiveScans)
        give_up(common);
    };
    errors.attempt([&] { jpeg_create_decompress(&info); });
    info.progress = &progress_;
    // Before 3.0.4, jpeg_save_markers takes time by the square of their number.
    jpeg_set_marker_processor(&info, JPEG_APP0 + 1, note_exif);
  }
  ~Decompressor() { jpeg_destroy_decompress(&info); }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  jpeg_decompress_struct info{};
  LongJumpErrors errors;
  Bytes exif;  ///< The first such segment, within the file.

 private:
  /// The source is the whole file, so all of a segment is in its buffer.
  static boolean note_exif(j_decompress_ptr state) {
    auto& self = *static_cast<Decompressor*>(state->client_data);
    const Bytes rest(state->src->next_input_byte, state->src->bytes_in_buffer);
    if (rest.size() < 2) self.errors.give_up();
    const std::size_t length = std::max(2, rest[0] << 8 | rest[1]);
    if (length > rest.size()) self.errors.give_up();
    const Bytes segment = rest.subspan(2, length - 2);
    if (self.exif.empty() && as_text(segment).starts_with("Exif")) self.exif = segment;
    state->src->skip_input_data(state, static_cast<long>(length));
    return TRUE;
  }

  static void give_up(j_common_ptr common) {
    static_cast<Decompressor*>(common->client_data)->errors.give_up();
  }

  jpeg_error_mgr handlers_{};
  jpeg_progress_mgr progress_{};
};

void inks_to_rgb(const cv::Mat4b& inks, bool inverted, cv::Mat3b& rgb) {
  for (int x = 0; x < inks.cols; ++x) {
    const cv::Vec4b light = inverted ? inks(0, x) : cv::Vec4b::all(255) - inks(0, x);
    for (int channel = 0; channel < 3; ++channel) rgb(0, x)[channel] = light[channel] * light[3] / 255;
  }
}

/// A file of several scans is held whole, at two bytes a sample.
double coefficient_bytes(jpeg_decompress_struct& info) {
  if (jpeg_has_multiple_scans(&info) == FALSE) return 0;
  double blocks = 0;
  for (const jpeg_component_info& component : std::span(info.comp_info, info.num_components))
    blocks += static_cast<double>(component.width_in_blocks) * component.height_in_blocks;
  return blocks * sizeof(JBLOCK);
}

}  // namespace

DecodedImage decode_jpeg(Bytes file, Detail detail) {
  Decompressor jpeg;
  jpeg_decompress_struct& info = jpeg.info;
  jpeg.errors.attempt([&] {
    jpeg_mem_src(&info, file.data(), file.size());
    jpeg_read_header(&info, TRUE);
  });
  require_allowed_size(info.image_width, info.image_height);

  const bool has_inks = info.num_components == 4;
  info.out_color_space = has_inks ? JCS_CMYK : detail == Detail::kColour ? JCS_RGB : JCS_GRAYSCALE;
  const cv::Size stored_size(static_cast<int>(info.image_width), static_cast<int>(info.image_height));
  DecodedImage image =
      blank_image(stored_size, detail, {coefficient_bytes(info)}, reduction_for(detail, stored_size.area()));
  info.scale_denom = cvRound(image.reduction.width);
  if (!jpeg.exif.empty()) image.orientation = exif_orientation(jpeg.exif);
  const cv::Size size = image.pixels.size();
  const cv::Mat4b inks(1, size.width);
  cv::Mat3b rgb(1, size.width);
  jpeg.errors.attempt([&] { jpeg_start_decompress(&info); });
  require_intact(std::cmp_equal(info.output_width, size.width));
  for (int y = 0; y < size.height; ++y) {
    JSAMPROW row = has_inks ? inks.data : image.pixels.ptr(y);
    jpeg.errors.attempt([&] { jpeg_read_scanlines(&info, &row, 1); });
    if (!has_inks) continue;
    inks_to_rgb(inks, info.saw_Adobe_marker != 0, rgb);
    copy_pixels(rgb, image.pixels.row(y));
  }
  return image;
}

}  // namespace idlens::ocr
