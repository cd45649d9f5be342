// How finely a page of a PDF is drawn.
#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace idlens::ocr {

inline constexpr double kPointsPerInch = 72;
/// The most pixels that a page is drawn with, before its sides are rounded up.
inline constexpr double kMostPdfPagePixels = 36e6;

struct PdfPicture {
  cv::Size2d pixels;
  cv::Size2d dots_per_inch;  ///< As placed on the page, to the nearest whole number.
};

struct PdfPage {
  cv::Size2d inches;
  bool may_have_text = false;  ///< Which may be finer than the picture behind it.
  std::vector<PdfPicture> pictures;
};

/// A scan or photo is drawn with its own pixels, and any other page at least as finely as its size asks.
double dots_per_inch_for(const PdfPage& page);

}  // namespace idlens::ocr
