// Who a request is from, and whether a page or a proxy may have sent it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "server/http/route.h"

namespace idlens::server::http {

/// Immutable once the server listens, so any thread may use it.
struct Admission {
  /// Gets the API key or token, which is empty when the request has none.
  std::function<Outcome<Caller>(std::string_view credential)> authenticate = [](std::string_view) {
    return Caller{};
  };
  std::string challenge{};  ///< Parameters for WWW-Authenticate, each with a comma before it.
  std::string own_url{};    ///< The address that the server is bound to. The listener fills it in.
  std::string public_url{};

  /// The URL, with no path, at which the sender of this request reaches the server.
  [[nodiscard]] std::string site(const HeaderSource& header) const;
  /// Refuses a page of another site, and, while no credential is needed, whatever is not from this machine.
  [[nodiscard]] std::optional<Failure> check_source(const HeaderSource& header) const;
  [[nodiscard]] Outcome<Caller> identify(const HeaderSource& header) const;
  /// The WWW-Authenticate header for a failure. Empty when it needs none.
  [[nodiscard]] std::string challenge_for(const Failure& failure, const HeaderSource& header) const;
};

/// Empty when the request has none.
std::string credential_of(const HeaderSource& header);

/// By its Host, and by what a proxy says of its client.
bool comes_from_this_machine(const HeaderSource& header);

}  // namespace idlens::server::http
