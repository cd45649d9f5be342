// MCP over HTTP: a reply is JSON, or an event stream once a notification goes ahead of it.
#pragma once

#include "server/http/route.h"

namespace idlens::server::mcp {

class Dispatcher;

/// POST /mcp. The dispatcher must outlive the route.
http::Route http_route(const Dispatcher& dispatcher);

}  // namespace idlens::server::mcp
