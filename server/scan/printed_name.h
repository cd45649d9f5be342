#pragma once

#include <optional>
#include <string>

#include "server/scan/likeness.h"

namespace idlens::server {

/// A surname or the given names from a zone or barcode, with the accents, hyphens and length that the print
/// gives them. Empty unless the print is in Latin letters, of high confidence, and transliterates to it.
std::optional<std::string> name_as_printed(Claim encoded, const Account& print);

}  // namespace idlens::server
