// What a letter's shape leaves open, and its word or country settles.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ocr/print/letters.h"

namespace idlens::ocr {

/// UTF-8. `state` is the issuer's code, or empty.
std::string spell_value(std::vector<Letter> letters, bool is_code, std::string_view state);

}  // namespace idlens::ocr
