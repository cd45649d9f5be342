// Runs the stages over an image, and decides what to try again.
#pragma once

#include <chrono>

#include "ocr/pyramid.h"
#include "ocr/reading.h"

namespace idlens::ocr {

/// Goes from coarse to fine, and no further than it must. The boxes are in this image's pixels.
/// Looks outside the `taken` outlines. Where a document is known to cover `page_area` pixels, it looks for
/// none that is much smaller.
Reading search_for_zone(const Pyramid& pyramid, std::chrono::year_month_day today,
                        std::span<const Quad> taken, double page_area = 0);

}  // namespace idlens::ocr
