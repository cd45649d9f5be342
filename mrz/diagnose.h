// Says why cleaned lines hold no zone.
#pragma once

#include <span>

#include "mrz/clean_text.h"
#include "mrz/parse_text.h"

namespace idlens::mrz {

/// Blames the first block of lines that looks like a zone, numbering them from 1.
TextError diagnose(std::span<const CleanLine> lines);

}  // namespace idlens::mrz
