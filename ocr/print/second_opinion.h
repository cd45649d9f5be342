// Weighs our reading of a value against Tesseract's.
#pragma once

#include <span>
#include <vector>

#include "ocr/print/letters.h"
#include "ocr/print/tesseract_engine.h"

namespace idlens::ocr {

/// Takes Tesseract's letter or accent wherever our network thought it possible too. Doubt falls where the two
/// agree, and rises where a confident Tesseract does not. Returns whether they now agree throughout.
bool reconcile(std::vector<Letter>& ours, std::span<const Step> steps, const Opinion& theirs);

}  // namespace idlens::ocr
