// A page to the text of its level lines.
#pragma once

#include <span>
#include <vector>

#include "ocr/print/line_text.h"

namespace idlens::ocr {

/// How the values of a page are printed. Its dates show that best.
struct ValueStyle {
  float cap = 0;  ///< Zero when the page has no clear text.
  float ink = 0;
};

struct PageText {
  std::vector<LineText> lines;
  ValueStyle values;
};

PageText read_page_text(const Pyramid& pyramid, const PageFrame& frame);

}  // namespace idlens::ocr
