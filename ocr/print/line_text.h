// A line of print to its letters.
#pragma once

#include <vector>

#include "ocr/print/find_lines.h"
#include "ocr/print/letters.h"
#include "ocr/print/page_frame.h"

namespace idlens::ocr {

struct LineText {
  Line line;
  std::vector<Letter> letters;
  std::vector<Step> steps;
  float ink = 0;  ///< How much darker the letters are than the paper, as a share of the paper's brightness.
  bool runs_on = false;  ///< A word goes on past an end of the line.
};

/// The line, upright. `cap` is what a capital's height becomes along and across it, in pixels. `room` is how
/// far the picture reaches beyond the line's ends and from its middle, in capitals.
cv::Mat1b cut_line(const Pyramid& pyramid, const PageFrame& frame, const Line& line, cv::Size2f cap,
                   cv::Size2f room);

/// A line that is fainter than `least_ink` is not read.
LineText read_line(const Pyramid& pyramid, const PageFrame& frame, const Line& line, float least_ink);

/// Averages the reading with those of two other cuts of the line, and follows a word that runs on.
void read_again(const Pyramid& pyramid, const PageFrame& frame, LineText& text);

}  // namespace idlens::ocr
