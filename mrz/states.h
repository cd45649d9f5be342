// Codes of states and organisations: ISO 3166-1 alpha-3, and those that ICAO and issuers add.
#pragma once

#include <optional>
#include <string_view>

namespace idlens::mrz {

/// The alpha-3 form of a code given without its padding: Germany's "D" is "DEU", any other is itself.
std::string_view canonical_state(std::string_view code);

/// The English name for a code ("D" and "DEU" are both "Germany"); empty when the code is unknown.
std::optional<std::string_view> state_name(std::string_view code);

}  // namespace idlens::mrz
