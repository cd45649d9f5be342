#include <leptonica/allheaders.h>

#include <array>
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

void silence_leptonica() {
  [[maybe_unused]] static const bool silenced = (leptSetStderrHandler([](const char* /*message*/) {}), true);
}

GreyImage grey_of(PIX* colours) {
  const OwnedPix grey = checked(pixConvertTo8(colours, 0));
  pixEndianByteSwap(grey.get());
  const cv::Mat1b pixels(pixGetHeight(grey.get()), pixGetWidth(grey.get()),
                         reinterpret_cast<std::uint8_t*>(pixGetData(grey.get())), 4 * pixGetWpl(grey.get()));
  return {pixels.clone()};
}

}  // namespace

GreyImage decode_bmp(Bytes file) {
  silence_leptonica();
  // Leptonica would decode the whole file to tell its size. A negative height means top row first.
  constexpr std::size_t kSizeOffset = 18;
  std::array<std::int32_t, 2> size{};
  require_intact(file.size() >= kSizeOffset + sizeof size);
  std::memcpy(size.data(), file.data() + kSizeOffset, sizeof size);
  require_allowed_size(size[0], std::abs(std::int64_t{size[1]}));
  // The fourth byte of a pixel is most often unused and zero, so it is not taken for transparency.
  return grey_of(checked(pixReadMemBmp(file.data(), file.size())).get());
}

GreyImage decode_tiff(Bytes file) {
  silence_leptonica();
  l_int32 width = 0;
  l_int32 height = 0;
  require_intact(
      pixReadHeaderMem(file.data(), file.size(), nullptr, &width, &height, nullptr, nullptr, nullptr) == 0);
  require_allowed_size(width, height);
  OwnedPix pix = checked(pixReadMemTiff(file.data(), file.size(), 0));
  if (pixGetSpp(pix.get()) == 4) pix = checked(pixAlphaBlendUniform(pix.get(), 0xFFFFFF00));
  return grey_of(pix.get());
}

}  // namespace idlens::ocr
