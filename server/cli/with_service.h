// What `serve` and `stdio` both do before they listen.
#pragma once

#include <functional>

#include "server/cli/commands.h"

namespace idlens::server {

struct Service;

/// Opens the store, starts the workers and the sweeper, and gives the exit status of `body`.
int with_service(const ServerOptions& options, const std::function<int(Service&)>& body);

}  // namespace idlens::server
