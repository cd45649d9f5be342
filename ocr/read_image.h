// The one entry point of ocr/: an image file's bytes to the faces of documents in it.
#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "ocr/face.h"
#include "ocr/image_error.h"

namespace idlens::ocr {

/// Runs on the calling thread alone, and any number of threads may call it at once.
/// Gives the faces of every page in order. Finding no document is one empty face, not an error.
std::variant<std::vector<Face>, ImageError> read_image(std::span<const std::uint8_t> file,
                                                       const ReadOptions& options);

}  // namespace idlens::ocr
