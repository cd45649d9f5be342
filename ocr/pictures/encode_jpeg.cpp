#include "ocr/pictures/encode_jpeg.h"

#include <turbojpeg.h>

#include <memory>
#include <stdexcept>

namespace idlens::ocr {

std::string encode_jpeg(const cv::Mat3b& rgb) {
  constexpr int kQuality = 88;
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned long size = tjBufSize(rgb.cols, rgb.rows, TJSAMP_420);
  std::string file(size, '\0');
  auto* bytes = reinterpret_cast<unsigned char*>(file.data());
  if (!encoder || tjCompress2(encoder.get(), rgb.data, rgb.cols, static_cast<int>(rgb.step), rgb.rows,
                              TJPF_RGB, &bytes, &size, TJSAMP_420, kQuality, TJFLAG_NOREALLOC) != 0)
    throw std::runtime_error("A picture could not be encoded.");
  return file.substr(0, size);
}

}  // namespace idlens::ocr
