// Stages 4 to 6 together: rows to the likeliest text.
#pragma once

#include <chrono>
#include <span>
#include <vector>

#include "ocr/zone/arrange_rows.h"
#include "ocr/zone/choose_text.h"

namespace idlens::ocr {

struct ZoneText {
  std::vector<SightedRow> rows;  ///< All that were read, those outside the zone too.
  Arrangement arrangement;
  ChosenText text;
  bool is_identified = false;  ///< Whether the text opens as some layout does.
};

ZoneText read_text(const Pyramid& pyramid, std::span<const Row> rows, std::chrono::year_month_day today,
                   Care care);

}  // namespace idlens::ocr
