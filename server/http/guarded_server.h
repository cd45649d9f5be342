// cpp-httplib with bounds on the bytes and the time of every connection.
//
// Debian 12's version has none to speak of: it buffers a line without limit, takes any number of headers,
// skips those that it cannot parse, and lets a chunked or compressed body past its payload limit. So it never
// touches a connection here. It parses the request line and words the answer; the guard reads the rest.
#pragma once

#include <httplib.h>

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "server/http/byte_budget.h"
#include "server/http/connections.h"
#include "server/http/limits.h"
#include "server/http/refusal.h"
#include "server/http/route.h"
#include "server/http/tls.h"
#include "storage/file_descriptor.h"

namespace idlens::server::http {

class MeteredStream;

/// Answers one request that was admitted, once its body has arrived.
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
class GuardedServer final : private httplib::Server {
 public:
  GuardedServer(const Limits& limits, Callbacks callbacks, std::optional<TlsFiles> tls = std::nullopt);

  /// Port 0 takes any free port. Gives the server's URL, with no path.
  Outcome<std::string> bind(const std::string& address, int port);

  /// Accepts connections until it is stopped, and returns once the requests in flight are answered. False
  /// when it has failed by itself.
  bool listen_after_bind();
  /// This also works when listening has not yet begun.
  void stop_listening();

  /// Serves one connection to its end, on this thread. The socket must be non-blocking, and is not closed.
  void serve(int socket);

  [[nodiscard]] std::size_t open_connections() const { return connections_.count(); }

 private:
  class Exchange;

  bool accept_all();
  void serve_requests(int socket);
  bool await_request(const MeteredStream& stream);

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
  std::optional<storage::FileDescriptor> listener_;
  std::atomic<bool> is_stopping_ = false;
  storage::FileDescriptor stop_event_;  // Readable once it is stopping.
};

}  // namespace idlens::server::http
