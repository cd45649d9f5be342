// cpp-httplib with bounds on the bytes and the time of every connection.
//
// Debian 12's version has none to speak of: it buffers a line without limit, takes any number of headers,
// skips those that it cannot parse, and lets a chunked or compressed body past its payload limit. So it never
// touches a connection here. It parses the request line and words the answer; the guard reads the rest.
#pragma once

#include <optional>
#include <string>

#include "server/http/exchange.h"
#include "server/http/tls.h"
#include "storage/file_descriptor.h"

namespace idlens::server::http {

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

  [[nodiscard]] std::size_t open_connections() const { return commons_.connections.count(); }

 private:
  bool accept_all();
  void serve_requests(int socket);
  bool await_request(const MeteredStream& stream);

  Commons commons_;
  std::optional<TlsFiles> tls_files_;
  TlsContext tls_;
  std::optional<storage::FileDescriptor> listener_;
  storage::FileDescriptor stop_event_;  // Readable once it is stopping.
};

}  // namespace idlens::server::http
