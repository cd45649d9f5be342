// One MCP message in, one out, with no state kept between them and no transport in sight.
#pragma once

#include <optional>
#include <string>

#include "server/mcp/mirrored_headers.h"
#include "server/mcp/toolbox.h"

namespace idlens::server::mcp {

struct ServerInfo {
  std::string name;
  std::string version;
  std::string instructions;
};

struct Reply {
  int http_status;
  std::string body;  ///< Empty for a notification.
};

/// Immutable, so any thread may use it.
class Dispatcher {
 public:
  Dispatcher(ServerInfo info, Toolbox tools) : info_(std::move(info)), tools_(std::move(tools)) {}

  /// `headers` is empty on a transport that has none.
  [[nodiscard]] Reply handle(std::string message, const std::optional<MirroredHeaders>& headers) const;

 private:
  [[nodiscard]] MethodOutcome run(const Json& request, const std::optional<MirroredHeaders>& headers) const;

  ServerInfo info_;
  Toolbox tools_;
};

}  // namespace idlens::server::mcp
