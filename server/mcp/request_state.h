#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "server/failure.h"
#include "server/json.h"
#include "storage/clock.h"
#include "storage/key.h"

namespace idlens::server::mcp {

inline constexpr std::chrono::minutes kRequestStateLifetime{10};

/// Lets the client carry a call's state between rounds, unable to read, alter or reuse it for another
/// call. Any process with the same key can continue the call. Any thread may use it.
class RequestStateSealer {
 public:
  RequestStateSealer(const storage::Key& master_key, storage::Clock clock);

  /// `scope` names the method, its tool or prompt, and the caller.
  [[nodiscard]] std::string seal(const Json& state, std::string_view scope, const Json& arguments) const;
  [[nodiscard]] Outcome<Json> open(std::string_view token, std::string_view scope,
                                   const Json& arguments) const;

 private:
  storage::Key key_;
  storage::Clock clock_;
};

}  // namespace idlens::server::mcp
