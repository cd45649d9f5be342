// A located PDF417 symbol to its bytes. zxing-cpp reads only sharp, level symbols, so it is given one
// redrawn.
#pragma once

#include <optional>
#include <string>

#include "ocr/barcode/symbol.h"
#include "ocr/pyramid.h"

namespace idlens::ocr {

struct DecodedSymbol {
  std::string bytes;
  bool mirrored = false;  ///< Its first row is at the edges' bottoms.
};

/// Empty unless the symbol's error correction holds.
std::optional<DecodedSymbol> decode_symbol(const Pyramid& pyramid, const Symbol& symbol);

}  // namespace idlens::ocr
