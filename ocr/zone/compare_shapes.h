// A zone is its own sample of its typeface, ink and blur, which the reader sees only a few cells of at once.
#pragma once

#include <span>

#include "ocr/zone/choose_text.h"
#include "ocr/zone/read_rows.h"

namespace idlens::ocr {

/// Holds each cell in doubt against the sure cells of the characters that it may be, and makes those that it
/// resembles likelier. `strips` are the lines, as flatten_row() gives them.
void compare_shapes(std::span<const cv::Mat1b> strips, const ChosenText& text, std::span<SightedRow> lines);

}  // namespace idlens::ocr
