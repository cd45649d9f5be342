// A page to its printed fields.
#pragma once

#include <chrono>

#include "ocr/face.h"
#include "ocr/print/page_frame.h"

namespace idlens::ocr {

/// Fills in what the print says. The face's zone, if it has one, anchors the values.
void read_print(const Pyramid& pyramid, const PageFrame& frame, std::chrono::year_month_day today,
                Face& face);

}  // namespace idlens::ocr
