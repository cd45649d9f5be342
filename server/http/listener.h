// A port on which routes are served: each request is admitted, answered, logged and counted.
#pragma once

#include <future>
#include <memory>

#include "server/http/admission.h"
#include "server/http/route.h"
#include "server/http/tls.h"

namespace idlens::server::http {

class GuardedServer;

/// Use it on one thread.
class Listener {
 public:
  /// `bytes_in_flight` bounds the large bodies that are in memory together. The largest always fits.
  explicit Listener(std::size_t bytes_in_flight = 0, std::optional<TlsFiles> tls = std::nullopt);
  ~Listener();

  /// Port 0 takes any free port. Gives the server's URL, with no path.
  Outcome<std::string> bind(const std::string& host, int port);
  /// Returns at once. `on_end` is called on another thread when listening has ended, for whatever reason.
  void serve(
      Routes routes, Admission admission = {}, const std::function<void()>& on_end = [] {});
  /// Returns once the requests in flight are answered. False when listening had failed by itself.
  bool stop();
  /// Any thread may ask.
  [[nodiscard]] std::size_t open_connections() const;

 private:
  struct Site;

  std::unique_ptr<Site> site_;
  std::unique_ptr<GuardedServer> server_;
  std::future<bool> listening_;
};

}  // namespace idlens::server::http
