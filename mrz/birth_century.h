// A zone prints no century, so a holder of over 100 reads as a child until something else rules that out.
#pragma once

#include <chrono>

#include "mrz/document.h"

namespace idlens::mrz {

/// Moves a birth from the 2000s to the 1900s where the zone's other fields say so and every check holds.
void settle_birth_century(Document& document, std::chrono::year_month_day today);

}  // namespace idlens::mrz
