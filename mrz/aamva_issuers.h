// The states, provinces and territories behind AAMVA's issuer identification numbers.
#pragma once

#include <optional>
#include <string_view>

namespace idlens::mrz {

struct AamvaIssuer {
  std::string_view jurisdiction;  ///< The postal abbreviation: "OH", "ON".
  std::string_view country;       ///< USA or CAN.
};

/// By the six digits in a barcode's header.
std::optional<AamvaIssuer> find_aamva_issuer(std::string_view number);

}  // namespace idlens::mrz
