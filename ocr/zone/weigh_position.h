// The characters that one position may hold, given what it shows and what its field is.
#pragma once

#include <vector>

#include "mrz/layout.h"
#include "ocr/zone/read_rows.h"

namespace idlens::ocr {

/// A weight that is not worth keeping, relative to the best.
inline constexpr double kNegligible = 1e-7;

struct Option {
  char character;
  double weight;  ///< Relative to the position's best option.
};

struct Position {
  int line;
  int column;
  std::vector<Option> options;  ///< Best first.
  double total_weight = 0;
};

/// The only option of a covered position is mrz::kUnread.
Position weigh_position(const mrz::Layout& layout, int line, int column, const SightedRow& cells);

}  // namespace idlens::ocr
