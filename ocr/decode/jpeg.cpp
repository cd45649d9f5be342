#include <cstdio>
// jpeglib.h needs FILE to be declared first.
#include <jerror.h>
#include <jpeglib.h>

#include <cstring>
#include <vector>

#include "ocr/decode/codecs.h"
#include "ocr/decode/orientation.h"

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
  }
  ~Decompressor() { jpeg_destroy_decompress(&info); }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  jpeg_decompress_struct info{};
  LongJumpErrors errors;

 private:
  static void give_up(j_common_ptr common) {
    static_cast<Decompressor*>(common->client_data)->errors.give_up();
  }

  jpeg_error_mgr handlers_{};
  jpeg_progress_mgr progress_{};
};

int orientation_of(const jpeg_decompress_struct& info) {
  for (jpeg_saved_marker_ptr marker = info.marker_list; marker != nullptr; marker = marker->next) {
    if (marker->data_length > 6 && std::memcmp(marker->data, "Exif", 4) == 0) {
      return exif_orientation({marker->data, marker->data_length});
    }
  }
  return 1;
}

void inks_to_grey(const std::uint8_t* inks, bool inverted, std::span<std::uint8_t> grey) {
  for (std::uint8_t& pixel : grey) {
    const auto light = [&](int ink) { return inverted ? inks[ink] : 255 - inks[ink]; };
    pixel = (77 * light(0) + 150 * light(1) + 29 * light(2)) * light(3) / (256 * 255);
    inks += 4;
  }
}

}  // namespace

GreyImage decode_jpeg(Bytes file, Detail detail) {
  Decompressor jpeg;
  jpeg_decompress_struct& info = jpeg.info;
  jpeg.errors.attempt([&] {
    jpeg_mem_src(&info, file.data(), file.size());
    jpeg_save_markers(&info, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(&info, TRUE);
  });
  require_allowed_size(info.image_width, info.image_height);

  const bool has_inks = info.num_components == 4;
  info.out_color_space = has_inks ? JCS_CMYK : JCS_GRAYSCALE;
  const cv::Size stored_size(static_cast<int>(info.image_width), static_cast<int>(info.image_height));
  const int reduction = reduction_for(detail, stored_size.area());
  info.scale_denom = reduction;
  jpeg.errors.attempt([&] { jpeg_calc_output_dimensions(&info); });
  GreyImage image{cv::Mat1b(static_cast<int>(info.output_height), static_cast<int>(info.output_width)),
                  orientation_of(info), cv::Size2f(reduction, reduction), stored_size};
  std::vector<std::uint8_t> inks(has_inks ? 4 * info.output_width : 0);
  jpeg.errors.attempt([&] {
    jpeg_start_decompress(&info);
    for (int y = 0; y < image.pixels.rows; ++y) {
      JSAMPROW row = has_inks ? inks.data() : image.pixels[y];
      jpeg_read_scanlines(&info, &row, 1);
      if (has_inks) inks_to_grey(row, info.saw_Adobe_marker != 0, {image.pixels[y], info.output_width});
    }
  });
  return image;
}

}  // namespace idlens::ocr
