// Stage 6: the likeliest text of an arranged zone, and how likely it is to be wrong.
#pragma once

#include <chrono>
#include <span>
#include <vector>

#include "mrz/layout.h"
#include "ocr/zone/read_rows.h"

namespace idlens::ocr {

struct ChosenText {
  mrz::Lines lines;                        ///< mrz::kUnread where no character shows.
  std::vector<std::vector<float>> doubts;  ///< For each position, the probability that it is wrong.
  float doubt = 1;                         ///< The probability that any position is wrong.
};

/// Weighs what the image shows against how often documents break each rule. So a check digit settles a
/// character that could be either of two, but a clearly printed character stands and fails its check.
ChosenText choose_text(const mrz::Layout& layout, std::span<const SightedRow> lines,
                       std::chrono::year_month_day today);

}  // namespace idlens::ocr
