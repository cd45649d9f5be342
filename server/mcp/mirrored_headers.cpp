#include "server/mcp/mirrored_headers.h"

#include "server/base64.h"

namespace idlens::server::mcp {
namespace {

/// A name that is not plain ASCII travels as =?base64?...?=.
std::optional<std::string> decoded_name(const std::optional<std::string>& header) {
  constexpr std::string_view kPrefix = "=?base64?";
  constexpr std::string_view kSuffix = "?=";
  if (!header || !header->starts_with(kPrefix)) return header;
  const std::string_view rest = std::string_view(*header).substr(kPrefix.size());
  return rest.ends_with(kSuffix) ? decode_base64(rest.substr(0, rest.size() - kSuffix.size())) : header;
}

std::optional<RpcError> compare(const std::string& header, const std::optional<std::string>& value,
                                const Json& in_body) {
  if (value && in_body == *value) return std::nullopt;
  const char* problem = value ? " does not match the body." : " is missing or malformed.";
  return RpcError{ErrorCode::kHeaderMismatch, 400, "The header " + header + problem};
}

}  // namespace

std::optional<RpcError> check_headers(const MirroredHeaders& headers, const Json& request) {
  const Json& method = member(request, "method");
  const Json& params = member(request, "params");
  const Json& version = member(member(params, "_meta"), kVersionKey);
  if (auto error = compare("MCP-Protocol-Version", headers.protocol_version, version)) return error;
  if (auto error = compare("Mcp-Method", headers.method, method)) return error;
  if (method != "tools/call" && method != "prompts/get" && method != "resources/read") return std::nullopt;
  return compare("Mcp-Name", decoded_name(headers.name),
                 member(params, method == "resources/read" ? "uri" : "name"));
}

}  // namespace idlens::server::mcp
