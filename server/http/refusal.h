#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace idlens::server::http {

/// An answer of HTTP's own, given before any protocol on top of it has seen the request.
struct Refusal {
  int status;
  std::string_view code;
  std::string message;
  std::vector<std::pair<std::string, std::string>> headers{};  ///< The guard adds them to the answer.
};

inline Refusal malformed(std::string message) { return {400, "invalid_request", std::move(message)}; }

inline Refusal too_slow() {
  return {408, "request_timeout", "The request did not arrive in full and in time."};
}

}  // namespace idlens::server::http
