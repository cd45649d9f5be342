// Stage 1: where in one level of the pyramid a zone may be.
#pragma once

#include <vector>

#include "ocr/geometry.h"
#include "ocr/pyramid.h"

namespace idlens::ocr {

/// What to add to a region's size, in steps, to be sure of its outermost characters.
inline const cv::Size2f kRegionMargins(7, 4);

/// Sees zones at any angle whose characters are about 2 to 9 pixels apart on this level. Likeliest first.
std::vector<Region> find_regions(const Pyramid& pyramid, int level);

}  // namespace idlens::ocr
