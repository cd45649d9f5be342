// Whether the lines of an arranged zone were seen to end where their layout says.
#pragma once

#include "ocr/zone/arrange_rows.h"

namespace idlens::ocr {

struct LineEnds {
  int overlong = 0;        ///< How many lines go on past the layout's width.
  bool unproven = false;   ///< Some line goes on, or may: its end is covered or was not looked at.
  bool maybe_cut = false;  ///< The frame is too near to show that these are not the start of longer lines.
};

LineEnds inspect_line_ends(const Arrangement& arrangement, cv::Size frame);

}  // namespace idlens::ocr
