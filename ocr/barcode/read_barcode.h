// The barcode on the back of a US or Canadian licence or ID card, wherever it lies in the picture.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ocr/face.h"
#include "ocr/pyramid.h"

namespace idlens::ocr {

struct Barcode {
  std::string_view kind;          ///< As Face::kind.
  std::vector<ReadField> fields;  ///< Each has the outline as its box.
  Quad outline;                   ///< From the start pattern's end of the first row.
};

/// Empty when there is no PDF417 symbol, when it cannot be read, and when it holds no AAMVA record.
std::optional<Barcode> read_barcode(const Pyramid& pyramid);

/// A bank-sized card with the barcode at its middle.
Quad card_around(const Quad& barcode);

}  // namespace idlens::ocr
