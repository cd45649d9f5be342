#include <leptonica/allheaders.h>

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

}  // namespace

GreyImage decode_bmp_or_tiff(Bytes file) {
  [[maybe_unused]] static const int silenced = setMsgSeverity(L_SEVERITY_NONE);
  l_int32 width = 0;
  l_int32 height = 0;
  require_intact(
      pixReadHeaderMem(file.data(), file.size(), nullptr, &width, &height, nullptr, nullptr, nullptr) == 0);
  require_allowed_size(width, height);

  OwnedPix pix = checked(pixReadMem(file.data(), file.size()));
  if (pixGetSpp(pix.get()) == 4) pix = checked(pixAlphaBlendUniform(pix.get(), 0xFFFFFF00));
  pix = checked(pixConvertTo8(pix.get(), 0));
  pixEndianByteSwap(pix.get());
  const cv::Mat1b pixels(pixGetHeight(pix.get()), pixGetWidth(pix.get()),
                         reinterpret_cast<std::uint8_t*>(pixGetData(pix.get())), 4 * pixGetWpl(pix.get()));
  return {pixels.clone()};
}

}  // namespace idlens::ocr
