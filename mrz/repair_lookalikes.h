// Repairs of letters that were typed or read for digits, and the reverse. None changes one digit to another.
#pragma once

#include <chrono>

#include "mrz/parse_text.h"

namespace idlens::mrz {

/// A swap that the position's class dictates involves no choice, so a check that then holds confirms it.
void repair_lookalikes(const Layout& layout, ParsedText& zone);

/// A long number's check digit stands in the optional data, whose class also allows letters.
void repair_overflow_digit(ParsedText& zone);

/// In the numbers of issuers who never use the letter.
void repair_forbidden_o(ParsedText& zone);

/// Where a mixed field fails its check, changes O, and I, B, S or Z among the document number's digits, to
/// the digits that they resemble, if exactly one choice mends it. The checks stay failed.
void guess_by_checks(ParsedText& zone, std::chrono::year_month_day today);

}  // namespace idlens::mrz
