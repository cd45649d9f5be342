#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "ocr/decode/canvas.h"
#include "ocr/decode/codecs.h"
#include "ocr/decode/orientation.h"
#include "ocr/decode/pixels.h"

namespace idlens::ocr {
namespace {

/// A lossless picture is held whole as ARGB. So may the opacity of a lossy one be, beside a plane of its own.
DecoderBytes decoder_bytes(const WebPBitstreamFeatures& features, Detail detail) {
  constexpr int kLossless = 2;
  const bool has_alpha = features.has_alpha != 0;
  const double held = features.format == kLossless ? 4.25 : has_alpha ? 5 : 0;
  return {held * features.width * features.height, detail == Detail::kColour ? 4 : has_alpha ? 2.5 : 1.5};
}

}  // namespace

DecodedImage decode_webp(Bytes file, Detail detail) {
  const WebPData data{file.data(), file.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> container(WebPDemux(&data), WebPDemuxDelete);
  WebPIterator frame{};
  require_intact(container && WebPDemuxGetFrame(container.get(), 1, &frame) != 0);
  require_allowed_size(frame.width, frame.height);

  WebPDecoderConfig config{};
  require_intact(WebPInitDecoderConfig(&config) != 0);
  require_intact(WebPGetFeatures(frame.fragment.bytes, frame.fragment.size, &config.input) == VP8_STATUS_OK);
  const cv::Size stored(frame.width, frame.height);
  DecodedImage image = blank_image(stored, detail, decoder_bytes(config.input, detail));
  const cv::Size size = image.pixels.size();
  config.options.use_scaling = image.is_reduced() ? 1 : 0;
  config.options.scaled_width = size.width;
  config.options.scaled_height = size.height;
  config.output.colorspace = detail == Detail::kColour ? MODE_RGBA
                             : frame.has_alpha != 0    ? MODE_YUVA
                                                       : MODE_YUV;
  const std::unique_ptr<WebPDecBuffer, decltype(&WebPFreeDecBuffer)> output(&config.output,
                                                                            WebPFreeDecBuffer);
  require_intact(WebPDecode(frame.fragment.bytes, frame.fragment.size, &config) == VP8_STATUS_OK);

  require_intact(cv::Size(output->width, output->height) == size);
  if (detail == Detail::kColour) {
    copy_pixels({size, CV_8UC4, output->u.RGBA.rgba, static_cast<std::size_t>(output->u.RGBA.stride)},
                image.pixels);
  } else {
    const WebPYUVABuffer& planes = output->u.YUVA;
    // WebP's luma runs from 16 to 235.
    const cv::Mat1b luma(size.height, size.width, planes.y, planes.y_stride);
    luma.convertTo(image.pixels, CV_8U, 255.0 / 219, -16 * 255.0 / 219);
    if (frame.has_alpha != 0) lay_over_white(image.pixels, planes.a, planes.a_stride, 1);
  }

  if (WebPChunkIterator exif{}; WebPDemuxGetChunk(container.get(), "EXIF", 1, &exif) != 0) {
    image.orientation = exif_orientation({exif.chunk.bytes, exif.chunk.size});
  }
  return image;
}

}  // namespace idlens::ocr
