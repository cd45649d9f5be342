// Repairs that make cleaned lines fit one layout. None changes a digit into another digit.
#pragma once

#include <chrono>
#include <optional>
#include <span>

#include "mrz/clean_text.h"
#include "mrz/parse_text.h"

namespace idlens::mrz {

/// Reads one cleaned line for each of the layout's, mending miscounted fillers, lookalikes and stray
/// letters in padding. Empty when they are not of this layout, or could only be made so by inventing data.
std::optional<ParsedText> read_as(const Layout& layout, std::span<const CleanLine> lines,
                                  std::chrono::year_month_day today);

/// Where a mixed field fails its check, changes O, and I, B, S or Z among the document number's digits, to
/// the digits that they resemble, if exactly one choice mends it. The checks stay failed.
void repair_letter_o(ParsedText& zone, std::chrono::year_month_day today);

}  // namespace idlens::mrz
