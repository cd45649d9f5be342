// A tied value to the field's text, and how sure that is.
#pragma once

#include <chrono>
#include <optional>

#include "ocr/face.h"
#include "ocr/print/ties.h"

namespace idlens::ocr {

struct PrintSource {
  const Pyramid& pyramid;
  const PageFrame& frame;
  const mrz::Document* zone;  ///< Null when the page has none.
  std::chrono::year_month_day today;
};

struct SettledField {
  ReadField field;
  std::optional<Side> cut_side;  ///< Where the value runs into the edge of the image.
};

/// Empty when nothing of the value is in Latin letters.
std::optional<SettledField> settle_field(std::string_view name, const Ties& ties, const PrintSource& source);

}  // namespace idlens::ocr
