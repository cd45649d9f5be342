#include "server/access/resource_metadata.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace idlens::server {
namespace {

constexpr std::string_view kMetadataPath = "/.well-known/oauth-protected-resource";

}  // namespace

http::Routes resource_metadata_routes(const std::string& site, const TokenRules& rules) {
  http::Routes routes;
  // A client checks that `resource` is the one whose path it put after the well-known name.
  for (const char* path : {"/mcp", ""}) {
    const std::string metadata = to_text({{"resource", site + path},
                                          {"resource_name", "idlens"},
                                          {"authorization_servers", OrderedJson::array({rules.issuer})},
                                          {"scopes_supported", OrderedJson::array({rules.scope})},
                                          {"bearer_methods_supported", OrderedJson::array({"header"})}});
    routes.push_back({.method = "GET",
                      .path = std::string(kMetadataPath) + path,
                      .handler = [metadata](http::Request&) { return http::Response{.body = metadata}; },
                      .is_public = true});
  }
  return routes;
}

std::string oauth_challenge(const std::string& site, const TokenRules& rules) {
  return fmt::format(R"(, resource_metadata="{}{}/mcp", scope="{}")", site, kMetadataPath, rules.scope);
}

}  // namespace idlens::server
