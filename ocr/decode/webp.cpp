#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "ocr/decode/codecs.h"
#include "ocr/decode/orientation.h"
#include "ocr/decode/pixels.h"

namespace idlens::ocr {

DecodedImage decode_webp(Bytes file, Detail detail) {
  const WebPData data{file.data(), file.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> container(WebPDemux(&data), WebPDemuxDelete);
  WebPIterator frame{};
  require_intact(container && WebPDemuxGetFrame(container.get(), 1, &frame) != 0);
  require_allowed_size(frame.width, frame.height);

  WebPDecoderConfig config{};
  require_intact(WebPInitDecoderConfig(&config) != 0);
  config.output.colorspace = detail == Detail::kColour ? MODE_RGBA
                             : frame.has_alpha != 0    ? MODE_YUVA
                                                       : MODE_YUV;
  const std::unique_ptr<WebPDecBuffer, decltype(&WebPFreeDecBuffer)> output(&config.output,
                                                                            WebPFreeDecBuffer);
  require_intact(WebPDecode(frame.fragment.bytes, frame.fragment.size, &config) == VP8_STATUS_OK);

  const cv::Size size(output->width, output->height);
  DecodedImage image{blank_pixels(size, detail)};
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
