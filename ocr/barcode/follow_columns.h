// From one column of a PDF417 symbol to all of them, edge by edge, so that tilt and a bent card are absorbed.
#pragma once

#include "ocr/barcode/find_columns.h"

namespace idlens::ocr {

/// Empty when the columns lead to no start pattern.
Symbol follow_columns(const Pyramid& pyramid, const Column& seed);

}  // namespace idlens::ocr
