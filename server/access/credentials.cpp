#include "server/access/credentials.h"

#include "server/service/store_failure.h"

namespace idlens::server {

Outcome<Caller> Credentials::authenticate(std::string_view credential) {
  if (!are_required_) {
    const Outcome<bool> has_keys = outcome_of(keys_.ever_had_one());
    if (const auto* failure = std::get_if<Failure>(&has_keys)) return *failure;
    if (!std::get<bool>(has_keys)) return Caller{};
    are_required_ = true;
  }
  if (credential.empty()) {
    return Failure{Failure::Code::kUnauthorized, "A credential is needed: send Authorization: Bearer KEY."};
  }
  // An API key has no dot, and a JWT has two.
  if (tokens_ && credential.find('.') != std::string_view::npos) return tokens_->verify(credential);

  const Outcome<storage::ApiKey> found =
      outcome_of(keys_.find(credential), {.not_found = Failure::Code::kUnauthorized});
  if (const auto* failure = std::get_if<Failure>(&found)) return *failure;
  const auto& key = std::get<storage::ApiKey>(found);
  return Caller{Caller::Proof::kKey, key.owner, "key:" + key.name, key.rate_limit, key.monthly_quota};
}

}  // namespace idlens::server
