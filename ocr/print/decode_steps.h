// The network's view of each step along a line, to the line's letters.
#pragma once

#include <span>
#include <vector>

#include "ocr/print/letters.h"

namespace idlens::ocr {

/// Sets all of each letter but its `x`.
std::vector<Letter> decode_steps(std::span<const Step> steps);

}  // namespace idlens::ocr
