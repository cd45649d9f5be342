#include "server/mcp/request_state.h"

#include <nlohmann/json.hpp>

#include "server/base64.h"

namespace idlens::server::mcp {
namespace {

/// The seal's tag is the digest of this. CBOR, because it copies a long string rather than escape it.
std::string context_of(std::string_view scope, const Json& arguments) {
  std::string context = std::string(scope) + '\n';
  Json::to_cbor(arguments, context);
  return context;
}

}  // namespace

RequestStateSealer::RequestStateSealer(const storage::Key& master_key, storage::Clock clock)
    : key_(master_key.derive(storage::KeyPurpose::kRequestState)), clock_(std::move(clock)) {}

std::string RequestStateSealer::seal(const Json& state, std::string_view scope, const Json& arguments) const {
  const std::chrono::sys_seconds expiry = clock_() + kRequestStateLifetime;
  const Json content{{"expires_at", expiry.time_since_epoch().count()}, {"state", state}};
  return encode_base64(key_.seal(content.dump(), context_of(scope, arguments)));
}

Outcome<Json> RequestStateSealer::open(std::string_view token, std::string_view scope,
                                       const Json& arguments) const {
  const std::optional<std::string> sealed = decode_base64(token);
  // Base64's last character has spare bits, and a token with those changed is an altered token too.
  const bool is_canonical = sealed && encode_base64(*sealed) == token;
  const auto text = is_canonical ? key_.unseal(*sealed, context_of(scope, arguments)) : std::nullopt;
  if (!text) {
    return Failure{Failure::Code::kInvalidRequest,
                   "requestState was altered, or belongs to another caller or other arguments. Send it back "
                   "unchanged with the original arguments, or call again without it."};
  }
  const Json content = Json::parse(*text);
  if (content.at("expires_at") <= clock_().time_since_epoch().count()) {
    return Failure{Failure::Code::kInvalidRequest, "requestState has expired. Call again without it."};
  }
  return content.at("state");
}

}  // namespace idlens::server::mcp
