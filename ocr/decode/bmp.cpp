#include <leptonica/allheaders.h>

#include <cstring>
#include <memory>

#include "ocr/decode/codecs.h"

namespace idlens::ocr {
namespace {

struct DestroyPix {
  void operator()(PIX* pix) const { pixDestroy(&pix); }
};
using OwnedPix = std::unique_ptr<PIX, DestroyPix>;

OwnedPix checked(PIX* pix) {
  require_intact(pix != nullptr);
  return OwnedPix(pix);
}

/// The part of the header that every version since Windows 3 shares.
struct Header {
  std::int32_t width;
  std::int32_t height;  ///< Negative when the top row comes first.
  std::uint16_t planes;
  std::uint16_t depth;
  std::uint32_t compression;
};
constexpr std::size_t kHeaderOffset = 18;

}  // namespace

GreyImage decode_bmp(Bytes file) {
  [[maybe_unused]] static const bool silenced = (leptSetStderrHandler([](const char* /*message*/) {}), true);
  // Leptonica would decode the whole file to tell its size.
  Header header{};
  require_intact(file.size() >= kHeaderOffset + sizeof header);
  std::memcpy(&header, file.data() + kHeaderOffset, sizeof header);
  require_allowed_size(header.width, std::abs(std::int64_t{header.height}));
  // It also refuses run lengths and bit fields, and takes 16-bit colour for grey.
  if (header.compression != 0 || header.depth == 16) throw DecodeFailure(ImageError::Code::kUnknownFormat);

  // The fourth byte of a pixel is unused and often zero, so it is not taken for transparency.
  const OwnedPix grey = checked(pixConvertTo8(checked(pixReadMemBmp(file.data(), file.size())).get(), 0));
  pixEndianByteSwap(grey.get());
  const cv::Mat1b pixels(pixGetHeight(grey.get()), pixGetWidth(grey.get()),
                         reinterpret_cast<std::uint8_t*>(pixGetData(grey.get())), 4 * pixGetWpl(grey.get()));
  return {pixels.clone()};
}

}  // namespace idlens::ocr
