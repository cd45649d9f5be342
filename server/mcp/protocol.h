// The fixed names and numbers of MCP.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <variant>

#include "server/failure.h"
#include "server/json.h"

namespace idlens::server::mcp {

/// The revisions before 2026-07-28 are called legacy. They begin with `initialize`.
enum class Revision : std::uint8_t { kMarch2025, kJune2025, kNovember2025, kModern };
inline constexpr std::array kRevisionNames{"2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"};

constexpr const char* name_of(Revision revision) { return kRevisionNames[static_cast<int>(revision)]; }

inline std::optional<Revision> legacy_revision(const Json& name) {
  for (const Revision revision : {Revision::kMarch2025, Revision::kJune2025, Revision::kNovember2025}) {
    if (name == name_of(revision)) return revision;
  }
  return std::nullopt;
}

inline constexpr const char* kVersionKey = "io.modelcontextprotocol/protocolVersion";
inline constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
inline constexpr const char* kServerInfoKey = "io.modelcontextprotocol/serverInfo";
inline constexpr const char* kSubscriptionKey = "io.modelcontextprotocol/subscriptionId";

enum class ErrorCode : std::int32_t {
  kParseError = -32700,
  kInvalidRequest = -32600,
  kMethodNotFound = -32601,
  kInvalidParams = -32602,
  kInternalError = -32603,
  kLegacyResourceNotFound = -32002,
  kHeaderMismatch = -32020,
  kMissingCapability = -32021,
  kUnsupportedVersion = -32022,
  kTooManyRequests = 429,  ///< Our own, so outside the range that JSON-RPC reserves.
};

/// A JSON-RPC error, and the status that it gets where the transport is HTTP.
struct RpcError {
  ErrorCode code;
  int http_status;
  std::string message;
  OrderedJson data{};
  std::chrono::seconds retry_after{};
};

inline RpcError invalid_params(std::string message) {
  return {ErrorCode::kInvalidParams, 200, std::move(message)};
}

/// For a failure of the server's, or one that passes with time: nothing that a model could mend.
inline RpcError rpc_error_of(const Failure& failure) {
  const FailureKind& kind = kind_of(failure.code);
  RpcError error{kind.http_status == 429 ? ErrorCode::kTooManyRequests : ErrorCode::kInternalError,
                 kind.http_status,
                 failure.message,
                 {{"code", kind.name}}};
  if (kind.passes_with_time()) {
    error.retry_after = failure.retry_after;
    error.data["retry_after"] = failure.retry_after.count();
  }
  return error;
}

inline RpcError busy(std::string message) {
  return rpc_error_of({Failure::Code::kUnavailable, std::move(message)});
}

struct Caching {
  std::chrono::milliseconds ttl;
  bool is_public;
};

/// Lists change only when the server restarts with other options.
inline constexpr Caching kListCaching{std::chrono::minutes(5), true};

/// A method's result, without the members that depend on the revision.
struct Result {
  std::string json;  ///< An object, as text, so that what never changes is serialised once.
  std::optional<Caching> caching{};
  bool needs_input = false;
  OrderedJson meta{};
};

using MethodOutcome = std::variant<Result, RpcError>;

/// These are echoed, and an answer should stay small whatever was asked.
inline bool is_short_string(const Json& value) {
  return value.is_string() && value.get_ref<const std::string&>().size() <= 1024;
}

/// A request's id, or a progress token.
inline bool is_valid_id(const Json& id) { return is_short_string(id) || id.is_number_integer(); }

inline std::string notification(const char* method, const OrderedJson& params) {
  return to_text({{"jsonrpc", "2.0"}, {"method", method}, {"params", params}});
}

inline OrderedJson text_block(std::string text) { return {{"type", "text"}, {"text", std::move(text)}}; }

}  // namespace idlens::server::mcp
