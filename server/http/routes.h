// The paths that the server answers, and who may ask.
#pragma once

#include <memory>

#include "server/http/guarded_server.h"
#include "server/mcp/dispatcher.h"
#include "server/scan/scan_service.h"

namespace idlens::server::http {

/// The dispatcher and the service must outlive the server.
std::unique_ptr<GuardedServer> make_server(const Limits& limits, const mcp::Dispatcher& dispatcher,
                                           ScanService& service);

}  // namespace idlens::server::http
