// The one value of each field that a result stands behind.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/scan/account.h"

namespace idlens::server {

/// Callers act on `document` and `holder` unchecked, so there nothing is better than a doubtful value.
/// A name or date is given as printed where the print adds what a zone cannot hold. The accounts are in
/// the order of their sources.
std::optional<std::string> sure_value(const Accounts& accounts, std::string_view name);

}  // namespace idlens::server
