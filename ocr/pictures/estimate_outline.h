// Where a document should lie, by what was read on it.
#pragma once

#include <optional>
#include <vector>

#include "ocr/face.h"

namespace idlens::ocr {

struct Estimate {
  Quad outline;
  bool is_rough = false;       ///< It rests on no standard size, so the edges may be far from it.
  std::vector<Quad> contents;  ///< What surely lies on the document.
};

/// There are `scale` of its pixels to one of the face's. Empty when nothing tells where the document is.
std::optional<Estimate> estimate_outline(const Face& face, float scale);

}  // namespace idlens::ocr
