#pragma once

#include <openssl/types.h>

#include <cstddef>
#include <memory>
#include <string_view>

namespace idlens::server::http {

/// What came of one try at a transfer. With neither bytes nor events, the connection has ended.
struct Attempt {
  std::size_t bytes = 0;
  short awaits = 0;  ///< The events of poll() after which to try again.
};

/// Bytes through a non-blocking socket, plain or in TLS. It does not own the socket. One thread at a time.
class Transport {
 public:
  explicit Transport(int socket);

  [[nodiscard]] int socket() const { return socket_; }
  /// Whether what has arrived, and is still unread, begins as a TLS handshake does.
  [[nodiscard]] bool is_offered_tls() const;
  /// Once it has given a byte, all further transfers are in TLS.
  Attempt shake_hands(SSL_CTX& context);

  Attempt receive(char* destination, std::size_t size);
  Attempt send(std::string_view bytes);
  /// Whether there are bytes to receive that poll() does not know of.
  [[nodiscard]] bool has_pending() const;
  /// Tells the client that nothing more will be sent.
  void end_sending();

 private:
  Attempt tls_attempt(int result);

  int socket_;
  std::unique_ptr<SSL, void (*)(SSL*)> tls_;
};

}  // namespace idlens::server::http
