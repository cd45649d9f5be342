// Stage 2: the place of each character in a region, and which way up the text is.
#pragma once

#include <vector>

#include "ocr/geometry.h"
#include "ocr/pyramid.h"

namespace idlens::ocr {

/// Surest first. All are turned the way that most of them read, upside down or mirrored as that may be.
std::vector<Glyph> spot_glyphs(const Pyramid& pyramid, const Region& region);

}  // namespace idlens::ocr
