// Repairs of fillers that were miscounted, or read as letters. Each resizing tells whether it was safe to do.
#pragma once

#include "mrz/parse_text.h"

namespace idlens::mrz {

/// No check digit covers a name, so its line is resized only where the name has plainly ended.
bool resize_name_line(ParsedText& zone, Span name, bool may_have_lost_letters);

/// Resizes the line's one long run of fillers. The caller must see the composite check confirm it.
bool resize_data_line(ParsedText& zone, int line, int width);

/// A Swiss licence's first line ends in positions that hold nothing but fillers. They are restored if every
/// position before them holds a character of its class, so that none can have been lost.
bool restore_fixed_padding(const Layout& layout, ParsedText& zone);

/// A letter less than three fillers from the name may be an initial, and stays.
void clear_strays_from_padding(const Layout& layout, ParsedText& zone);

}  // namespace idlens::mrz
