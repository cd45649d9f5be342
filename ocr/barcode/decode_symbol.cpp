#include "ocr/barcode/decode_symbol.h"

#define ZX_USE_UTF8  // Silences a notice in zxing-cpp 1.4.
#include <ZXing/ReadBarcode.h>

#include <algorithm>
#include <cstdlib>
#include <opencv2/imgproc.hpp>
#include <string_view>

#include "ocr/barcode/unblur.h"
#include "ocr/geometry.h"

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

struct Attempt {
  float spill;      ///< As unblur takes it; zero for a plain threshold, which forgives uneven modules.
  float smoothing;  ///< Along the bars, in lines. It helps against noise, but mixes blurred rows.
};
constexpr Attempt kAttempts[] = {{0.17F, 0.6F}, {0, 0.6F}, {0.28F, 0.3F}, {0.1F, 0.9F}};
constexpr Attempt kAttemptForOrder{0.23F, 0.5F};
constexpr float kLeastOrder = 4;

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

/// A codeword's first and third bars less its second and fourth, modulo 9: 0, 3 or 6 unless it is misread.
int cluster_of(const std::uint8_t* pixels) {
  int sum = 2 * 9;
  int bars = 0;
  for (int x = 0; x < kColumnWidth; x += kScale) {
    if (pixels[x] != 0) continue;
    if (x == 0 || pixels[x - kScale] != 0) ++bars;
    sum += bars % 2 == 1 ? 1 : -1;
  }
  return sum % 9;
}

/// The rows' clusters run 0, 3, 6 from the first row on. Tells by how many standard deviations they do so
/// more often downwards than upwards, which is near zero for anything but a symbol.
float row_order(const cv::Mat1b& bars) {
  int changes = 1;
  int balance = 0;
  for (int x = 0; x < bars.cols; x += kColumnWidth) {
    int last = 0;
    for (int y = 0; y < bars.rows; ++y) {
      const int cluster = cluster_of(&bars(y, x));
      if (cluster % 3 != 0 || cluster == last) continue;
      ++changes;
      balance += cluster == (last + 3) % 9 ? 1 : -1;
      last = cluster;
    }
  }
  return static_cast<float>(balance / std::sqrt(changes));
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
  cv::Mat1f flat = flatten(pyramid, symbol);
  const float order = row_order(black_and_white(flat, kAttemptForOrder));
  if (std::abs(order) < kLeastOrder) return std::nullopt;
  const bool mirrored = order < 0;
  if (mirrored) cv::flip(flat, flat, 0);

  std::optional<std::string> unconfirmed;
  for (const Attempt& attempt : kAttempts) {
    std::optional<Read> read = read_with_zxing(redraw(black_and_white(flat, attempt)));
    if (!read) continue;
    if (read->is_well_protected || read->bytes == unconfirmed)
      return DecodedSymbol{std::move(read->bytes), mirrored};
    unconfirmed = std::move(read->bytes);
  }
  return std::nullopt;
}

}  // namespace idlens::ocr
