#include "ocr/decode/pdf_resolution.h"

#include <algorithm>
#include <cmath>

namespace idlens::ocr {
namespace {

/// Shows the smallest print and the bars of a barcode on a document at its true size.
constexpr double kPrintDotsPerInch = 300;
/// A page may be a document shrunk to any size.
constexpr double kFewestPixels = 2.5e6;
/// A phone's photo. More are drawn only to reach the resolution of print.
constexpr double kAmplePixels = 13e6;
/// A picture of fewer pixels is a logo, or a tint behind the page's text.
constexpr double kShortestScan = 400;

double length(cv::Size2d size) { return std::max(size.width, size.height); }

}  // namespace

double dots_per_inch_for(const PdfPage& page) {
  double covered = 0;
  double finest = 0;
  for (const auto& [pixels, dots_per_inch] : page.pictures) {
    if (length(pixels) < kShortestScan || dots_per_inch.empty()) continue;
    covered += pixels.area() / dots_per_inch.area();
    const double filling_page = length(pixels) / length(page.inches);
    const bool fills_page = std::abs(filling_page - length(dots_per_inch)) < 1;
    finest = std::max(finest, fills_page ? filling_page : length(dots_per_inch));
  }
  const bool is_scan = !page.may_have_text && covered > page.inches.area() / 2;
  const auto giving = [&](double pixels) { return std::sqrt(pixels / page.inches.area()); };
  const double wanted = is_scan ? finest : std::max({finest, kPrintDotsPerInch, giving(kFewestPixels)});
  return std::min(wanted, std::clamp(kPrintDotsPerInch, giving(kAmplePixels), giving(kMostPdfPagePixels)));
}

}  // namespace idlens::ocr
