#include <libheif/heif.h>

#include <memory>

#include "ocr/decode/codecs.h"
#include "ocr/decode/grey.h"

namespace idlens::ocr {
namespace {

void require_ok(const heif_error& error) { require_intact(error.code == heif_error_Ok); }

}  // namespace

GreyImage decode_heic(Bytes file, Detail /*detail*/) {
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

  // libheif applies the file's own rotation, so EXIF's is not added.
  heif_image* decoded = nullptr;
  require_ok(
      heif_decode_image(primary, &decoded, heif_colorspace_RGB, heif_chroma_interleaved_RGBA, nullptr));
  const std::unique_ptr<heif_image, decltype(&heif_image_release)> owner(decoded, heif_image_release);
  int stride = 0;
  std::uint8_t* plane = heif_image_get_plane(decoded, heif_channel_interleaved, &stride);
  require_intact(plane != nullptr);
  const cv::Mat colours(heif_image_get_height(decoded, heif_channel_interleaved),
                        heif_image_get_width(decoded, heif_channel_interleaved), CV_8UC4, plane, stride);
  GreyImage image{cv::Mat1b(colours.size())};
  to_grey(colours, image.pixels);
  return image;
}

}  // namespace idlens::ocr
