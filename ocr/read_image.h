// The one entry point of ocr/: an image file's bytes to a reading.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <variant>

#include "ocr/image_error.h"
#include "ocr/reading.h"

namespace idlens::ocr {

/// Runs on the calling thread alone, and any number of threads may call it at once.
/// Finding no document is a Reading, not an error. `today` settles the centuries of dates.
std::variant<Reading, ImageError> read_image(std::span<const std::uint8_t> file,
                                             std::chrono::year_month_day today);

}  // namespace idlens::ocr
