// Stage 3: loose characters to rows of evenly spaced cells, which follow tilt and a curved page.
#pragma once

#include <span>
#include <vector>

#include "ocr/geometry.h"

namespace idlens::ocr {

/// Every row of a zone has the same number of cells, and cells of one index stand above each other.
using Row = std::vector<Glyph>;

/// Cells at each end of a row, past the last character spotted, in which the reader sees the line end.
inline constexpr int kSpareCells = 2;

/// The longest row and its neighbours, from the top; empty when no row is long enough to be part of a zone.
std::vector<Row> fit_rows(std::span<const Glyph> glyphs);

/// The same cells, read from the other end or the other way up.
std::vector<Row> turned(std::span<const Row> rows, bool backwards, bool head_down);

/// The region that the rows fill, with the perspective that their changing pitch shows.
Region region_of(std::span<const Row> rows);

}  // namespace idlens::ocr
