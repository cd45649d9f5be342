// Finds a document that has no zone, by its dates and labels.
#pragma once

#include <optional>
#include <span>

#include "ocr/print/page_frame.h"

namespace idlens::ocr {

/// Looks outside the `taken` outlines.
std::optional<FoundPage> scout_page(const Pyramid& pyramid, std::span<const Quad> taken);

}  // namespace idlens::ocr
