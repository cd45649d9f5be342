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
#include <utility>
#include <variant>
#include <vector>

#include "server/http/byte_budget.h"
#include "server/http/connections.h"
#include "server/http/route.h"
#include "server/http/tls.h"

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
  std::vector<std::pair<std::string, std::string>> headers{};  ///< The guard adds them to the answer.
};

/// Answers one request that was admitted, once its body has arrived. The body has kJsonPadding to spare.
using Responder = std::function<void(const httplib::Request&, std::string body, Peer&, httplib::Response&)>;
using Verdict = std::variant<Refusal, Responder>;

/// All calls for one request are made on its connection's thread.
struct Callbacks {
  /// Judges a request by its headers, before its body is read.
  std::function<Verdict(const httplib::Request&)> gate;
  /// Gives a refusal its body. The status and the refusal's headers are set already.
  std::function<void(const Refusal&, httplib::Response&)> word_refusal;
  /// The first byte of a request is there.
  std::function<void()> on_start = [] {};
  /// The head of an event stream is about to be written, with these headers.
  std::function<void(httplib::Headers&)> on_stream = [](httplib::Headers&) {};
  /// The head of the answer is about to be written, or an event stream has ended. Also called for requests
  /// that were refused or malformed. It must not throw.
  std::function<void(const httplib::Request&, httplib::Response&)> on_answer = [](auto&, auto&) {};
};

/// Set it up on one thread. After that, any thread may call stop_listening() and open_connections().
class GuardedServer final : public httplib::Server {
 public:
  GuardedServer(const Limits& limits, Callbacks callbacks, std::optional<TlsFiles> tls = std::nullopt);

  /// Port 0 takes any free port. Gives the server's URL, with no path.
  Outcome<std::string> bind(const std::string& address, int port);

  /// Makes listen_after_bind() return, once the requests in flight are answered. Unlike httplib's stop(),
  /// this also works when listening has not yet begun.
  void stop_listening();

  [[nodiscard]] std::size_t open_connections() const { return connections_.count(); }

 private:
  class Exchange;

  bool process_and_close_socket(socket_t socket) override;
  void serve(socket_t socket);
  std::optional<Refusal> admit(httplib::Request& request, Exchange& exchange);
  void respond(const httplib::Request& request, httplib::Response& response);
  void refuse(httplib::Response& response, const Refusal& refusal) const;

  /// httplib hands its handlers no connection, but each connection has a thread to itself.
  static thread_local Exchange* current_;

  Limits limits_;
  Callbacks callbacks_;
  std::optional<TlsFiles> tls_files_;
  TlsContext tls_;
  ByteBudget budget_;
  /// A request may hold its share while it waits for an upload, so uploads cannot wait for that share.
  ByteBudget upload_budget_;
  Connections connections_;
};

}  // namespace idlens::server::http
