#include "server/mcp/dispatcher.h"

#include <typeinfo>

#include "server/json_parser.h"
#include "server/log.h"

namespace idlens::server::mcp {
namespace {

/// Lists change only when the server restarts with other options.
constexpr int kListTtlMs = 300'000;
/// These are echoed, and an answer should stay small whatever was asked.
constexpr std::size_t kMaxEchoedBytes = 1024;

bool is_short_string(const Json& value) {
  return value.is_string() && value.get_ref<const std::string&>().size() <= kMaxEchoedBytes;
}

bool is_valid_id(const Json& id) { return is_short_string(id) || id.is_number_integer(); }

std::optional<std::string> envelope_fault(const Json& message) {
  if (!message.is_object()) return "The body must be one JSON-RPC request object. Batches are not supported.";
  if (member(message, "jsonrpc") != "2.0") return "jsonrpc must be \"2.0\".";
  if (!member(message, "method").is_string()) return "method must be a string.";
  if (message.contains("id") && !is_valid_id(message["id"]))
    return "id must be a short string or an integer.";
  if (message.contains("params") && !message["params"].is_object()) return "params must be an object.";
  return std::nullopt;
}

std::optional<RpcError> check_meta(const Json& meta) {
  const bool has_version = is_short_string(member(meta, kVersionKey));
  if (has_version && member(meta, kCapabilitiesKey).is_object()) return std::nullopt;
  return RpcError{ErrorCode::kInvalidParams, 400,
                  std::string("params._meta needs ") + (has_version ? kCapabilitiesKey : kVersionKey) +
                      ". This server speaks MCP " + kProtocolVersion + " only."};
}

Reply error_reply(const Json& id, const RpcError& error) {
  OrderedJson body{{"jsonrpc", "2.0"}};
  if (is_valid_id(id)) body["id"] = id;
  body["error"] = {{"code", error.code}, {"message", error.message}};
  if (!error.data.is_null()) body["error"]["data"] = error.data;
  return {error.http_status, to_text(body)};
}

OrderedJson cacheable(OrderedJson content) {
  content.update({{"resultType", "complete"}, {"ttlMs", kListTtlMs}, {"cacheScope", "public"}});
  return content;
}

}  // namespace

Reply Dispatcher::handle(std::string message, const std::optional<MirroredHeaders>& headers) const {
  const Outcome<Json> parsed = parse_json(std::move(message));
  if (const auto* failure = std::get_if<Failure>(&parsed)) {
    return error_reply(nullptr, {ErrorCode::kParseError, 400, failure->message});
  }
  const auto& request = std::get<Json>(parsed);
  const Json& id = member(request, "id");
  if (const auto fault = envelope_fault(request))
    return error_reply(id, {ErrorCode::kInvalidRequest, 400, *fault});
  if (id.is_null()) return {202, ""};

  try {
    MethodOutcome outcome = run(request, headers);
    if (const auto* error = std::get_if<RpcError>(&outcome)) return error_reply(id, *error);
    auto& result = std::get<OrderedJson>(outcome);
    result["_meta"][kServerInfoKey] = {{"name", info_.name}, {"version", info_.version}};
    return {200, to_text({{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(result)}})};
  } catch (const std::exception& error) {
    // The type alone: a library's message may quote the data that it failed on.
    log_error(std::string("A request failed with ") + typeid(error).name());
    return error_reply(id, {ErrorCode::kInternalError, 500, "The server failed on this request."});
  }
}

MethodOutcome Dispatcher::run(const Json& request, const std::optional<MirroredHeaders>& headers) const {
  const Json& params = member(request, "params");
  const Json& meta = member(params, "_meta");
  if (auto error = check_meta(meta)) return *error;
  if (auto error = headers ? check_headers(*headers, request) : std::nullopt) return *error;
  if (meta[kVersionKey] != kProtocolVersion) {
    return RpcError{
        ErrorCode::kUnsupportedVersion,
        400,
        "Unsupported protocol version.",
        {{"supported", OrderedJson::array({kProtocolVersion})}, {"requested", meta[kVersionKey]}}};
  }

  const Json& method = request["method"];
  if (method == "tools/call") return tools_.call(params);
  if (method == "tools/list") {
    if (member(params, "cursor").is_null()) return cacheable({{"tools", tools_.listing()}});
    return RpcError{ErrorCode::kInvalidParams, 200, "Unknown cursor: the list has only one page."};
  }
  if (method == "server/discover") {
    return cacheable({{"supportedVersions", OrderedJson::array({kProtocolVersion})},
                      {"capabilities", {{"tools", OrderedJson::object()}}},
                      {"instructions", info_.instructions}});
  }
  return RpcError{ErrorCode::kMethodNotFound, 404,
                  "Unknown method. The methods are server/discover, tools/list and tools/call."};
}

}  // namespace idlens::server::mcp
