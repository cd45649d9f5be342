// From an API key or an access token to its caller.
#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "server/access/token_verifier.h"
#include "storage/api_key_store.h"

namespace idlens::server {

/// Any thread may use it. The store must outlive it.
class Credentials {
 public:
  /// `tokens` is null without OAuth. `has_keys` is what the store said at the start.
  Credentials(storage::ApiKeyStore& keys, std::unique_ptr<TokenVerifier> tokens, bool has_keys)
      : keys_(keys), tokens_(std::move(tokens)), are_required_(has_keys || tokens_ != nullptr) {}

  /// Until the store has its first key, whoever asks is the anonymous caller, whatever they send.
  Outcome<Caller> authenticate(std::string_view credential);

 private:
  storage::ApiKeyStore& keys_;
  std::unique_ptr<TokenVerifier> tokens_;
  std::atomic<bool> are_required_;  ///< Never false again once it is true.
};

}  // namespace idlens::server
