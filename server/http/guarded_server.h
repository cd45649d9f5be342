// cpp-httplib with bounds on the bytes and the time of every connection.
//
// Debian 12's version has none to speak of: it buffers a line without limit, takes any number of headers,
// and lets a chunked or compressed body past its payload limit. So it never touches a socket here. It
// parses what a metered stream gives it, and the stream gives no more than was admitted.
#pragma once

#include <httplib.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "server/http/byte_budget.h"
#include "server/http/connections.h"
#include "server/http/route.h"

namespace idlens::server::http {

struct Limits {
  std::size_t header_bytes = std::size_t{32} << 10;
  std::size_t body_bytes = kMaxBodyBytes;
  /// Of all large bodies together, and again of those that are PUT. Never less than body_bytes.
  std::size_t bytes_in_flight = body_bytes;
  std::size_t connections = 512;
  std::chrono::milliseconds idle = std::chrono::seconds(60);
  std::chrono::milliseconds header_time = std::chrono::seconds(10);
  /// To send a body, and again to take the answer.
  std::chrono::milliseconds body_time = std::chrono::seconds(20);
  /// To wait for a share of bytes_in_flight.
  std::chrono::milliseconds queue_time = std::chrono::seconds(10);
};

/// An answer of HTTP's own, given before any protocol on top of it has seen the request.
struct Refusal {
  int status;
  std::string_view code;
  std::string message;
  std::string allow{};  ///< The methods to name with a 405.
};

/// Set it up on one thread. After that, any thread may call stop_listening().
class GuardedServer final : public httplib::Server {
 public:
  /// Judges a request by its headers, before its body is read.
  using Gate = std::function<std::optional<Refusal>(const httplib::Request&)>;

  /// `handler` gets each request that was admitted, with its body still unread.
  GuardedServer(const Limits& limits, Gate gate, Handler handler);

  /// Port 0 takes any free port. Returns the port, or nothing with errno set.
  std::optional<int> bind(const std::string& address, int port);

  /// Makes listen_after_bind() return, once the requests in flight are answered. Unlike httplib's stop(),
  /// this also works when listening has not yet begun.
  void stop_listening();

  /// Reads the body of the request that this thread is serving, into a string with `spare` capacity.
  /// Empty when the body does not arrive in time, and the response then says so.
  static std::optional<std::string> read_body(httplib::Response& response, std::size_t spare);
  /// The connection of the request that this thread is serving.
  static Peer& peer();

 private:
  class Exchange;

  bool process_and_close_socket(socket_t socket) override;
  void serve(socket_t socket);
  std::optional<Refusal> admit(httplib::Request& request, Exchange& exchange);

  /// httplib hands its handlers no connection, but each connection has a thread to itself.
  static thread_local Exchange* current_;

  Limits limits_;
  Gate gate_;
  ByteBudget budget_;
  /// A request may hold its share while it waits for an upload, so uploads cannot wait for that share.
  ByteBudget upload_budget_;
  Connections connections_;
};

}  // namespace idlens::server::http
