// One method and path that the server answers, with no HTTP library in sight.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/failure.h"

namespace idlens::server::http {

inline constexpr std::size_t kMaxBodyBytes = std::size_t{36} << 20;
inline constexpr const char* kJsonType = "application/json";

/// The connection of the request that is being served. One thread at a time.
class Peer {
 public:
  virtual ~Peer() = default;

  /// The first call answers with an event stream, and the handler's own response is then dropped.
  virtual void stream(std::string_view text) = 0;
  /// Returns true as soon as the client has closed its side, and false after `time`.
  virtual bool wait_for_hangup(std::chrono::milliseconds time) = 0;
  [[nodiscard]] virtual bool is_server_stopping() const = 0;
  /// The IP address of the other end, as text.
  [[nodiscard]] virtual const std::string& address() const = 0;
};

struct Request {
  std::string id;  ///< What stands in the path for {id}.
  std::string body;
  /// Empty unless the header was sent exactly once.
  std::function<std::optional<std::string>(const char* name)> header;
  Peer& peer;
};

struct Response {
  int status = 200;
  std::string body{};
  const char* type = kJsonType;
};

struct Route {
  std::string_view method;
  std::string path;  ///< It may end in {id}.
  /// Called on many threads at once. A POST has been checked to be of the JSON type.
  std::function<Response(Request&)> handler;
};

using Routes = std::vector<Route>;

Response error_response(int status, std::string_view code, const std::string& message);

inline Response error_response(const Failure& failure) {
  return error_response(kind_of(failure.code).http_status, code_name(failure.code), failure.message);
}

}  // namespace idlens::server::http
