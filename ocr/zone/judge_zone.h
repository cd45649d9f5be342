// Stage 7: text to a verdict.
#pragma once

#include <chrono>
#include <limits>

#include "ocr/reading.h"
#include "ocr/zone/read_text.h"

namespace idlens::ocr {

struct JudgedZone {
  Reading reading;  ///< Its boxes are in the stored image's pixels.
  float merit = 0;  ///< How many characters are expected to be right.
  /// The merit, and how much the text behaves like a zone's. It ranks attempts that fall short.
  float rank = std::numeric_limits<float>::lowest();
  int checks_held = 0;
  float sure_share = 0;  ///< The merit, as a share of the characters in the frame.
};

/// Decides what may be promised of the text. The verdict is kAbsent when it is no zone.
JudgedZone judge_zone(const Pyramid& pyramid, const ZoneText& read, std::chrono::year_month_day today);

}  // namespace idlens::ocr
