// One method and path that the server answers, with no HTTP library in sight.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/caller.h"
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

/// Gives a header's value. Repeats are joined by commas.
using HeaderSource = std::function<std::optional<std::string>(const char* name)>;

struct Request {
  std::string id;  ///< What stands in the path for {id}.
  const std::multimap<std::string, std::string>& query;
  HeaderSource header;
  std::string body;
  Peer& peer;
  /// Empty on a public route.
  const std::optional<Caller>& admitted;
  /// Checks the request's credential afresh.
  std::function<Outcome<Caller>()> identify;

  [[nodiscard]] const Caller& caller() const { return admitted.value(); }
};

struct Response {
  int status = 200;
  std::string body{};
  const char* type = kJsonType;
  std::chrono::seconds retry_after{};
};

struct Route {
  std::string_view method;
  std::string path;  ///< It may end in {id}.
  /// Called on many threads at once.
  std::function<Outcome<Response>(Request&)> handler;
  bool is_public = false;
  std::vector<std::string_view> body_types{kJsonType};  ///< What a POST may carry.
  /// For a request with no credential: the caller, if {id} itself proves one.
  std::function<std::optional<Caller>(std::string_view id)> caller_by_id{};
};

using Routes = std::vector<Route>;

}  // namespace idlens::server::http
