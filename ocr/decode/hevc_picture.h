// One coded picture of a HEIC file, decoded by libde265. libheif is not used: it would turn every pixel into
// RGB and hold the whole photo so, which takes as long again as decoding it.
#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

#include "ocr/decode/heic_items.h"
#include "ocr/decode/time_allowance.h"

struct de265_image;

namespace idlens::ocr {

/// How samples stand for colours (ITU-T H.273).
struct ColourCoding {
  int matrix;
  bool is_full_range;
};

/// Any number of threads may decode their own at once.
class HevcPicture {
 public:
  /// Throws a DecodeFailure.
  HevcPicture(const HeicItem& item, TimeAllowance& time);

  /// As the picture itself states it.
  [[nodiscard]] ColourCoding coding() const;

  /// Fills eight-bit grey or RGB pixels from the left edge and from an even row on.
  void copy_rows(int top, ColourCoding coding, cv::Mat pixels) const;

 private:
  std::shared_ptr<void> decoder_;
  const de265_image* image_ = nullptr;
};

}  // namespace idlens::ocr
