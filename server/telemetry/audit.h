// The log's record of who stored, read or deleted which scan.
#pragma once

#include <string_view>

#include "server/caller.h"
#include "server/failure.h"

namespace idlens::server {

/// Call it before the caller is answered. `failure` is null when the action was done. `scan_id` may be any
/// text that the caller gave as one, and is empty for a list.
void audit(std::string_view action, const Caller& caller, std::string_view scan_id, const Failure* failure);

}  // namespace idlens::server
