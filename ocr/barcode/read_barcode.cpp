#include "ocr/barcode/read_barcode.h"

#include <algorithm>

#include "mrz/aamva.h"
#include "ocr/barcode/decode_symbol.h"
#include "ocr/barcode/follow_columns.h"
#include "ocr/plane.h"

namespace idlens::ocr {
namespace {

/// These bound the time spent on a picture that is full of stripes.
constexpr std::size_t kMostPatches = 6;
constexpr int kMostDecodes = 3;

Barcode barcode_of(mrz::AamvaRecord record, const Symbol& symbol, bool mirrored) {
  const auto corner = [&](const ColumnEdge& edge, bool is_top) {
    const cv::Point2f point = is_top == mirrored ? edge.bottom : edge.top;
    return Point{point.x, point.y};
  };
  Barcode barcode{record.kind,
                  {},
                  {corner(symbol.front(), true), corner(symbol.back(), true), corner(symbol.back(), false),
                   corner(symbol.front(), false)}};
  for (mrz::AamvaField& field : record.fields) {
    barcode.fields.push_back({field.name, std::move(field.value),
                              field.certain ? Confidence::kHigh : Confidence::kMedium, barcode.outline});
  }
  return barcode;
}

}  // namespace

std::optional<Barcode> read_barcode(const Pyramid& pyramid) {
  std::vector<Patch> patches = find_patches(pyramid);
  patches.resize(std::min(patches.size(), kMostPatches));
  int decodes = 0;
  for (const Patch& patch : patches) {
    for (const Column& column : find_columns(pyramid, patch)) {
      const Symbol symbol = follow_columns(pyramid, column);
      if (symbol.empty()) continue;
      if (const std::optional<DecodedSymbol> decoded = decode_symbol(pyramid, symbol)) {
        if (auto record = mrz::parse_aamva(decoded->bytes))
          return barcode_of(std::move(*record), symbol, decoded->mirrored);
      }
      if (++decodes == kMostDecodes) return std::nullopt;
    }
  }
  return std::nullopt;
}

Quad card_around(const Quad& barcode) {
  const cv::Size2f size = size_of(barcode);
  const cv::Size2f card(1.2F * size.width, 0.76F * size.width);
  return Plane(barcode, size).to_image(cv::Rect2f(cv::Point2f((size - card) / 2.F), card));
}

}  // namespace idlens::ocr
