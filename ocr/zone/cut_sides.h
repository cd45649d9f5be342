// Which sides of a zone the frame cuts off.
#pragma once

#include <vector>

#include "ocr/reading.h"
#include "ocr/zone/arrange_rows.h"
#include "ocr/zone/choose_text.h"
#include "ocr/zone/line_ends.h"

namespace idlens::ocr {

/// As the holder reads the document, the worst first. A character that touches the frame counts only when
/// it could not be read, so a tight scan has none.
std::vector<Side> find_cut_sides(const Arrangement& arrangement, const LineEnds& ends, const ChosenText& text,
                                 cv::Size frame);

}  // namespace idlens::ocr
