#include "ocr/barcode/decode_symbol.h"

#define ZX_USE_UTF8  // Silences a notice in zxing-cpp 1.4.
#include <ZXing/ReadBarcode.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <opencv2/imgproc.hpp>
#include <string_view>

#include "ocr/barcode/unblur.h"
#include "ocr/zone/geometry.h"

namespace idlens::ocr {
namespace {

#if __has_include(<ZXing/ReaderOptions.h>)
using ZXingOptions = ZXing::ReaderOptions;
#else
using ZXingOptions = ZXing::DecodeHints;
#endif

constexpr int kScale = 3;  // Pixels to a module.
constexpr int kColumnWidth = kCodewordModules * kScale;
constexpr int kQuietZone = 8;
constexpr double kMostRepetition = 0.5;

struct Attempt {
  float spill;      ///< As unblur takes it; zero for a plain threshold, which forgives uneven modules.
  float smoothing;  ///< Along the bars, in lines. It helps against noise, but mixes blurred rows.
};
constexpr Attempt kAttempts[] = {{0.17F, 0.6F}, {0, 0.6F}, {0.28F, 0.3F}, {0.1F, 0.9F}};

/// The columns between the start and stop patterns, flat, with a line for each module of height.
cv::Mat1f flatten(const Pyramid& pyramid, const Symbol& symbol) {
  const auto columns = static_cast<int>(symbol.size()) - 3;
  const ColumnEdge& middle = symbol[columns / 2];
  const float module = length(symbol[columns / 2 + 1].top - middle.top) / kCodewordModules;
  cv::Mat2f points(std::clamp(cvRound(length(middle.bottom - middle.top) / module), 48, 360),
                   columns * kColumnWidth);
  for (int i = 0; i < columns; ++i)
    lay_grid(symbol[i + 1], symbol[i + 2], points.colRange(i * kColumnWidth, (i + 1) * kColumnWidth));
  cv::Mat1f flat;
  pyramid.sample(points, module / 2).convertTo(flat, CV_32F);
  cv::Mat1f light;
  cv::blur(flat, light, {kColumnWidth, 15});
  return flat - light;
}

/// Whether the picture is much the same a column further on, or half way down, as a woven cloth or a ruler
/// is.
bool repeats_itself(const cv::Mat1f& flat) {
  return std::ranges::any_of(std::array{cv::Point(kColumnWidth, 0), cv::Point(0, flat.rows / 2)},
                             [&](cv::Point shift) {
                               const cv::Rect first(0, 0, flat.cols - shift.x, flat.rows - shift.y);
                               return flat(first).dot(flat(first + shift)) >
                                      kMostRepetition * cv::norm(flat(first)) * cv::norm(flat(first + shift));
                             });
}

cv::Mat1b black_and_white(const cv::Mat1f& flat, const Attempt& attempt) {
  cv::Mat1f smooth;
  cv::GaussianBlur(flat, smooth, {}, 0.6, attempt.smoothing);
  if (attempt.spill == 0) {
    cv::Mat1f soft;
    cv::GaussianBlur(smooth, soft, {}, 0.8 * kScale, 0.6);
    return smooth > 0.7 * soft;
  }
  cv::Mat1f modules;
  cv::resize(smooth, modules, {flat.cols / kScale, flat.rows}, 0, 0, cv::INTER_LINEAR);
  cv::Mat1b bars;
  cv::resize(unblur(modules, attempt.spill), bars, flat.size(), 0, 0, cv::INTER_NEAREST);
  return bars;
}

/// Adds the parts that every symbol shares, which blur or the frame may have taken.
cv::Mat1b redraw(const cv::Mat1b& flat) {
  const int left = kQuietZone + kColumnWidth;
  cv::Mat1b page(flat.rows + 2 * kQuietZone, flat.cols + 2 * left + kScale, 255);
  cv::Mat1b rows = page.rowRange(kQuietZone, kQuietZone + flat.rows);
  flat.copyTo(rows.colRange(left, left + flat.cols));
  for (int edge = left; edge < left + flat.cols; edge += kColumnWidth) {
    rows.colRange(edge, edge + kScale - 1) = 0;
    rows.colRange(edge + kColumnWidth - kScale + 1, edge + kColumnWidth) = 255;
  }
  for (auto [pattern, x] :
       {std::pair(kStartPattern, kQuietZone), std::pair(kStopPattern, left + flat.cols)}) {
    for (const char module : pattern) {
      if (module == '1') rows.colRange(x, x + kScale) = 0;
      x += kScale;
    }
  }
  return page;
}

struct Read {
  std::string bytes;
  bool is_well_protected = false;
};

/// AAMVA asks for error correction of level 3. Below that, too many errors can be "corrected" to other data.
bool is_well_protected(const std::string& level) {
  // zxing-cpp 1.4 gives the level; later versions give the share of the codewords that it takes.
  return std::atoi(level.c_str()) >= (level.ends_with('%') ? 8 : 3);
}

std::optional<Read> read_with_zxing(const cv::Mat1b& page) {
  ZXingOptions options;
  options.setFormats(ZXing::BarcodeFormat::PDF417).setBinarizer(ZXing::Binarizer::BoolCast);
  options.setTryRotate(false).setTryDownscale(false);
  try {
    const auto result =
        ZXing::ReadBarcode({page.data, page.cols, page.rows, ZXing::ImageFormat::Lum}, options);
    if (result.isValid())
      return Read{{result.bytes().begin(), result.bytes().end()}, is_well_protected(result.ecLevel())};
  } catch (const std::exception&) {
    // It throws on some symbols whose codewords make no sense, and those are unreadable like any other.
  }
  return std::nullopt;
}

}  // namespace

std::optional<DecodedSymbol> decode_symbol(const Pyramid& pyramid, const Symbol& symbol) {
  const cv::Mat1f flat = flatten(pyramid, symbol);
  if (repeats_itself(flat)) return std::nullopt;
  std::optional<std::string> unconfirmed;
  for (const Attempt& attempt : kAttempts) {
    cv::Mat1b page = redraw(black_and_white(flat, attempt));
    for (const bool mirrored : {false, true}) {
      if (mirrored) cv::flip(page, page, 0);
      std::optional<Read> read = read_with_zxing(page);
      if (!read) continue;
      if (read->is_well_protected || read->bytes == unconfirmed)
        return DecodedSymbol{std::move(read->bytes), mirrored};
      unconfirmed = std::move(read->bytes);
      break;
    }
  }
  return std::nullopt;
}

}  // namespace idlens::ocr
