#include <libheif/heif.h>

#include <algorithm>
#include <memory>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "ocr/decode/canvas.h"
#include "ocr/decode/codecs.h"
#include "ocr/decode/heic_sizes.h"

namespace idlens::ocr {
namespace {

void require_ok(const heif_error& error) { require_intact(error.code == heif_error_Ok); }

/// It borrows the image's memory.
struct Plane {
  cv::Mat values;
  double to_eight_bits;
};

Plane plane_of(heif_image* image, heif_channel channel) {
  int stride = 0;
  std::uint8_t* data = heif_image_get_plane(image, channel, &stride);
  require_intact(data != nullptr);
  const int bits = heif_image_get_bits_per_pixel_range(image, channel);
  return {cv::Mat(heif_image_get_height(image, channel), heif_image_get_width(image, channel),
                  bits > 8 ? CV_16U : CV_8U, data, stride),
          255.0 / ((1 << bits) - 1)};
}

DecodedImage pixels_of(heif_image* decoded, Detail detail, Room room) {
  std::vector<Plane> planes{plane_of(decoded, heif_channel_R), plane_of(decoded, heif_channel_G),
                            plane_of(decoded, heif_channel_B)};
  const cv::Size size = planes.front().values.size();
  require_allowed_size(size.width, size.height);
  require_intact(planes[1].values.size() == size && planes[2].values.size() == size);
  if (heif_image_has_channel(decoded, heif_channel_Alpha) != 0) {
    cv::Mat& alpha = planes.emplace_back(plane_of(decoded, heif_channel_Alpha)).values;
    if (alpha.size() != size) cv::resize(alpha, alpha, size);
  }
  DecodedImage image = blank_image(size, detail, std::move(room));
  RowWriter writer(image);
  std::vector<cv::Mat> rows(planes.size());
  cv::Mat colours;
  for (int y = 0; y < size.height; ++y) {
    for (std::size_t i = 0; i < planes.size(); ++i)
      planes[i].values.row(y).convertTo(rows[i], CV_8U, planes[i].to_eight_bits);
    cv::merge(rows, colours);
    writer.add(colours);
  }
  return image;
}

/// Planes of RGB for the whole, and the video decoder's own for what is coded as one picture: the whole, or
/// in a grid a tile. A grid may be as large as a square on the stated length, so a narrow one counts as wide.
DecoderBytes decoder_bytes(Bytes file, const heif_image_handle* picture, const std::vector<cv::Size>& sizes,
                           double length) {
  const double whole = std::max<double>(sizes.front().area(), length * length / 2);
  const bool is_grid = as_text(file).find(std::string_view("\0\0grid", 6)) != std::string_view::npos;
  // A phone adds maps of depth and gain, of a quarter of the size, which are not decoded.
  const auto tile =
      std::ranges::find_if(sizes, [&](cv::Size size) { return size.area() < sizes.front().area() / 16; });
  const double coded = is_grid && tile != sizes.end() ? tile->area() : sizes.front().area();
  const int planes = heif_image_handle_has_alpha_channel(picture) != 0 ? 4 : 3;
  const int sample = heif_image_handle_get_luma_bits_per_pixel(picture) > 8 ? 2 : 1;
  return {sample * (planes * whole + 4 * coded)};
}

}  // namespace

DecodedImage decode_heic(Bytes file, Detail detail) {
  const std::vector<cv::Size> sizes = stated_heic_sizes(file);
  // libheif would otherwise register its codecs on first use, in whichever threads come at once.
  [[maybe_unused]] static const heif_error initialised = heif_init(nullptr);
  const std::unique_ptr<heif_context, decltype(&heif_context_free)> context(heif_context_alloc(),
                                                                            heif_context_free);
  heif_context_set_max_decoding_threads(context.get(), 0);
  const heif_error read =
      heif_context_read_from_memory_without_copy(context.get(), file.data(), file.size(), nullptr);
  if (read.subcode == heif_suberror_Security_limit_exceeded) {
    throw DecodeFailure(ImageError::Code::kTooComplex,
                        "is over the limit of libheif on its parts. Send it as a JPEG.");
  }
  require_ok(read);

  heif_image_handle* primary = nullptr;
  require_ok(heif_context_get_primary_image_handle(context.get(), &primary));
  const std::unique_ptr<heif_image_handle, decltype(&heif_image_handle_release)> handle(
      primary, heif_image_handle_release);
  int length = 0;
  for (const cv::Size size : sizes) length = std::max({length, size.width, size.height});
  // A grid has a size of its own, which libheif holds to this limit and not to the stated one.
  // Debian's also holds a picture's coded size to it, which is in whole blocks.
  heif_context_set_maximum_image_size_limit(context.get(), length + kLargestHeicBlock);
  Room room = make_room(sizes.front(), detail, decoder_bytes(file, primary, sizes, length));

  // libheif applies the file's own rotation, so EXIF's is not added. It makes planes of RGB whatever
  // is asked for, and is slow to turn them into anything else.
  heif_image* decoded = nullptr;
  require_ok(heif_decode_image(primary, &decoded, heif_colorspace_RGB, heif_chroma_444, nullptr));
  const std::unique_ptr<heif_image, decltype(&heif_image_release)> owner(decoded, heif_image_release);
  return pixels_of(decoded, detail, std::move(room));
}

}  // namespace idlens::ocr
