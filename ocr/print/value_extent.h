// Which of the text that is tied to a field is its value, and whether that is all of it.
#pragma once

#include <string_view>
#include <vector>

#include "ocr/print/ties.h"

namespace idlens::ocr {

/// A value may be printed twice, in the issuer's script or language and then for foreigners.
std::vector<const Phrase*> international_lines(std::vector<const Phrase*> lines, const Phrases& page);

/// A licence's tiny field number is easily read as the first sign of the value.
Letters without_field_number(Letters letters, std::string_view field, const Tie& tie);

/// Whether words that no field claims lie just under or beside the value, and so may be the rest of it.
bool may_go_on(const Tie& tie, const Ties& ties);

}  // namespace idlens::ocr
