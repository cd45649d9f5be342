// How finely a page of a PDF is drawn.
#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace idlens::ocr {

/// The most pixels that a page is drawn with, before its sides are rounded up.
inline constexpr double kMostPdfPagePixels = 36e6;

struct PdfPicture {
  cv::Size2d pixels;
  cv::Size2d dots_per_inch;  ///< As placed on the page, to the nearest whole number.
};

struct PdfPage {
  cv::Size2d inches;
  std::vector<PdfPicture> pictures;
};

/// A scan or photo is drawn with its own pixels, and any other page by its size.
double dots_per_inch_for(const PdfPage& page);

}  // namespace idlens::ocr
