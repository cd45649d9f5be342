// Whether a face is an identity document's, and how well it was read.
#pragma once

#include <cstdint>

#include "ocr/face.h"

namespace idlens::server {

/// The weakest first.
enum class Recognition : std::uint8_t {
  kNone,
  kPartial,  ///< An identity document, but too little of it was read.
  kByPrint,
  kByBarcode,
  kByZone,
};

Recognition recognition_of(const ocr::Face& face);

}  // namespace idlens::server
