// Whether a face is an identity document's, and how well it was read.
#pragma once

#include <cstdint>

#include "server/scan/account.h"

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

/// Whether rows of a card's print were taken for a zone: the card was read without it, and neither its
/// check digits nor any field bear it out.
bool has_false_zone(const FoundFace& face);

}  // namespace idlens::server
