// The fixed names and numbers of MCP 2026-07-28.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>

#include "server/json.h"

namespace idlens::server::mcp {

inline constexpr const char* kProtocolVersion = "2026-07-28";
inline constexpr const char* kVersionKey = "io.modelcontextprotocol/protocolVersion";
inline constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
inline constexpr const char* kServerInfoKey = "io.modelcontextprotocol/serverInfo";

enum class ErrorCode : std::int32_t {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  kHeaderMismatch = -32020,
  kUnsupportedVersion = -32022,
};

/// A JSON-RPC error, and the status that it gets where the transport is HTTP.
struct RpcError {
  ErrorCode code;
  int http_status;
  std::string message;
  OrderedJson data{};
};

/// An object's member, or null when there is no such member or no object.
inline const Json& member(const Json& object, const char* key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

}  // namespace idlens::server::mcp
