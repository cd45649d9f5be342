// Tries the repairs that could make cleaned lines fit one layout, and decides whether they can be trusted.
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

}  // namespace idlens::mrz
