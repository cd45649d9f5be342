#include <webp/decode.h>
#include <webp/demux.h>

#include <memory>

#include "ocr/decode/codecs.h"
#include "ocr/decode/grey.h"
#include "ocr/decode/orientation.h"

namespace idlens::ocr {

GreyImage decode_webp(Bytes file, Detail /*detail*/) {
  const WebPData data{file.data(), file.size()};
  const std::unique_ptr<WebPDemuxer, decltype(&WebPDemuxDelete)> container(WebPDemux(&data), WebPDemuxDelete);
  WebPIterator frame{};
  require_intact(container && WebPDemuxGetFrame(container.get(), 1, &frame) != 0);
  require_allowed_size(frame.width, frame.height);

  WebPDecoderConfig config{};
  require_intact(WebPInitDecoderConfig(&config) != 0);
  config.output.colorspace = frame.has_alpha != 0 ? MODE_YUVA : MODE_YUV;
  const std::unique_ptr<WebPDecBuffer, decltype(&WebPFreeDecBuffer)> output(&config.output,
                                                                            WebPFreeDecBuffer);
  require_intact(WebPDecode(frame.fragment.bytes, frame.fragment.size, &config) == VP8_STATUS_OK);

  GreyImage image{cv::Mat1b(output->height, output->width)};
  const WebPYUVABuffer& planes = output->u.YUVA;
  // WebP's luma runs from 16 to 235.
  const cv::Mat1b luma(output->height, output->width, planes.y, planes.y_stride);
  luma.convertTo(image.pixels, CV_8U, 255.0 / 219, -16 * 255.0 / 219);
  if (frame.has_alpha != 0) lay_over_white(image.pixels, planes.a, planes.a_stride, 1);

  if (WebPChunkIterator exif{}; WebPDemuxGetChunk(container.get(), "EXIF", 1, &exif) != 0) {
    image.orientation = exif_orientation({exif.chunk.bytes, exif.chunk.size});
  }
  return image;
}

}  // namespace idlens::ocr
