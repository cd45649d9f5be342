// OAuth access tokens, as JWTs: what MCP asks of a resource server.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "server/access/issuer_keys.h"
#include "server/caller.h"
#include "storage/clock.h"

namespace idlens::server {

struct TokenRules {
  std::string issuer;
  std::vector<std::string> audiences;  ///< A token must name one of them.
  std::string scope;
};

/// Any thread may use it.
class TokenVerifier {
 public:
  TokenVerifier(TokenRules rules, storage::Clock clock)
      : rules_(std::move(rules)), keys_(rules_.issuer), clock_(std::move(clock)) {}

  /// The caller is the token's subject at its issuer.
  Outcome<Caller> verify(std::string_view token);

 private:
  [[nodiscard]] Outcome<Caller> caller_of(const Json& claims) const;

  const TokenRules rules_;
  IssuerKeys keys_;
  storage::Clock clock_;
};

}  // namespace idlens::server
