// The HTTP headers that repeat parts of the body, so that a proxy can route without parsing it.
#pragma once

#include <optional>
#include <string>

#include "server/mcp/protocol.h"

namespace idlens::server::mcp {

/// Each is empty when it was not sent.
struct MirroredHeaders {
  std::optional<std::string> protocol_version;
  std::optional<std::string> method;
  std::optional<std::string> name;
};

/// An error unless each header that the request needs equals the body.
std::optional<RpcError> check_headers(const MirroredHeaders& headers, const Json& request);

}  // namespace idlens::server::mcp
