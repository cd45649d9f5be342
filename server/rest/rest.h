// The HTTP interface for programs that do not speak MCP.
#pragma once

#include "server/http/route.h"
#include "server/scan/scan_order.h"

namespace idlens::server::rest {

/// /v1/scans, /healthz and /readyz. What they are given must outlive them.
http::Routes routes(ScanService& service, ScanOrders& orders);

}  // namespace idlens::server::rest
