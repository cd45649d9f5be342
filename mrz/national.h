// What single issuers do differently within a layout. Each function needs the issuing state to be read.
#pragma once

#include "mrz/document.h"

namespace idlens::mrz {

/// Renames, adds and refines fields, and warns of numbers that the issuer would not print.
void apply_national_rules(const Lines& lines, Document& document);

/// Older Belgian cards count the filler that marks a long number in that number's check digit.
bool may_count_overflow_marker(const Document& document);

enum class LetterO : std::uint8_t { kNeverUsed, kRare, kUsed };

/// Whether the issuer's document numbers hold the letter O.
LetterO letter_o_in_numbers(const Document& document);

}  // namespace idlens::mrz
