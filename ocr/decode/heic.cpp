#include <libheif/heif.h>

#include <array>
#include <memory>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "ocr/decode/codecs.h"
#include "ocr/decode/pixels.h"

namespace idlens::ocr {
namespace {

void require_ok(const heif_error& error) { require_intact(error.code == heif_error_Ok); }

/// With eight bits. It may borrow the image's memory.
cv::Mat1b plane_of(heif_image* image, heif_channel channel) {
  int stride = 0;
  std::uint8_t* data = heif_image_get_plane(image, channel, &stride);
  require_intact(data != nullptr);
  const int bits = heif_image_get_bits_per_pixel_range(image, channel);
  cv::Mat plane(heif_image_get_height(image, channel), heif_image_get_width(image, channel),
                bits > 8 ? CV_16U : CV_8U, data, stride);
  if (bits != 8) plane.convertTo(plane, CV_8U, 255.0 / ((1 << bits) - 1));
  return plane;
}

cv::Mat pixels_of(heif_image* image, Detail detail) {
  const cv::Mat1b red = plane_of(image, heif_channel_R);
  const cv::Mat1b green = plane_of(image, heif_channel_G);
  const cv::Mat1b blue = plane_of(image, heif_channel_B);
  require_intact(red.size() == green.size() && red.size() == blue.size());
  cv::Mat pixels = blank_pixels(red.size(), detail);
  cv::Mat colours;
  for (int y = 0; y < pixels.rows; ++y) {
    cv::merge(std::array<cv::Mat, 3>{red.row(y), green.row(y), blue.row(y)}, colours);
    copy_pixels(colours, pixels.row(y));
  }
  if (heif_image_has_channel(image, heif_channel_Alpha) != 0) {
    cv::Mat1b alpha;
    cv::resize(plane_of(image, heif_channel_Alpha), alpha, pixels.size());
    lay_over_white(pixels, alpha.data, alpha.step, 1);
  }
  return pixels;
}

}  // namespace

DecodedImage decode_heic(Bytes file, Detail detail) {
  // libheif would otherwise register its codecs on first use, in whichever threads come at once.
  [[maybe_unused]] static const heif_error initialised = heif_init(nullptr);
  const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(),
                                                                            heif_context_free);
  heif_context_set_max_decoding_threads(context.get(), 0);
  require_ok(heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr));

  heif_image_handle* primary = nullptr;
  require_ok(heif_context_get_primary_image_handle(context.get(), &primary));
  const std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> handle(
      primary, heif_image_handle_release);
  require_allowed_size(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary));

  // libheif applies the file's own rotation, so EXIF's is not added. It makes planes of RGB whatever
  // is asked for, and is slow to turn them into anything else.
  heif_image* decoded = nullptr;
  require_ok(heif_decode_image(primary, &decoded, heif_colorspace_RGB, heif_chroma_444, nullptr));
  const std::unique_ptr<heif_image, decltype(&heif_image_release)> owner(decoded, heif_image_release);
  return {pixels_of(decoded, detail)};
}

}  // namespace idlens::ocr
