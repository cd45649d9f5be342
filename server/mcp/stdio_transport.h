// MCP on standard input and output, a message a line.
#pragma once

#include <cstddef>

namespace idlens::server::mcp {

class Dispatcher;

/// Returns once standard input has ended and the requests in flight are answered. From the call on,
/// whatever else writes to standard output reaches standard error instead.
void serve_stdio(const Dispatcher& dispatcher, std::size_t max_message_bytes);

}  // namespace idlens::server::mcp
