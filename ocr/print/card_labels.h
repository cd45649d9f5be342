// The numbers and abbreviations that licences print before their values: "4a.", "3 DOB", "LN".
#pragma once

#include <string_view>
#include <vector>

#include "ocr/print/letters.h"

namespace idlens::ocr {

struct CardPart {
  Letters letters;
  std::string_view meaning;  ///< A field's name, or a bare number such as "4a"; empty for a value.
};

/// A bare number counts as a label only on a page that `is_numbered`.
std::vector<CardPart> split_card_line(Letters letters, float cap, bool is_numbered);

}  // namespace idlens::ocr
