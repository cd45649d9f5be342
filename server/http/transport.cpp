#include "server/http/transport.h"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

namespace idlens::server::http {
namespace {

Attempt plain_attempt(ssize_t result, short events) {
  if (result >= 0) return {static_cast<std::size_t>(result)};
  return errno == EAGAIN || errno == EINTR ? Attempt{0, events} : Attempt{};
}

}  // namespace

Transport::Transport(int socket) : socket_(socket), tls_(nullptr, SSL_free) {}

bool Transport::is_offered_tls() const {
  char first = 0;
  return ::recv(socket_, &first, 1, MSG_PEEK) == 1 && first == SSL3_RT_HANDSHAKE;
}

Attempt Transport::shake_hands(SSL_CTX& context) {
  if (!tls_) {
    tls_.reset(SSL_new(&context));
    if (!tls_ || SSL_set_fd(tls_.get(), socket_) != 1) return {};
  }
  ERR_clear_error();
  return tls_attempt(SSL_accept(tls_.get()));
}

Attempt Transport::receive(char* destination, std::size_t size) {
  if (!tls_) return plain_attempt(::recv(socket_, destination, size, 0), POLLIN);
  ERR_clear_error();
  return tls_attempt(SSL_read(tls_.get(), destination, static_cast<int>(size)));
}

Attempt Transport::send(std::string_view bytes) {
  if (!tls_) return plain_attempt(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL), POLLOUT);
  ERR_clear_error();
  return tls_attempt(SSL_write(tls_.get(), bytes.data(), static_cast<int>(bytes.size())));
}

bool Transport::has_pending() const { return tls_ && SSL_pending(tls_.get()) > 0; }

void Transport::end_sending() {
  if (tls_ && SSL_is_init_finished(tls_.get()) == 1) SSL_shutdown(tls_.get());
  ::shutdown(socket_, SHUT_WR);
}

Attempt Transport::tls_attempt(int result) {
  switch (SSL_get_error(tls_.get(), result)) {
    case SSL_ERROR_NONE:
      return {static_cast<std::size_t>(result)};
    case SSL_ERROR_WANT_READ:
      return {0, POLLIN};
    case SSL_ERROR_WANT_WRITE:
      return {0, POLLOUT};
    case SSL_ERROR_ZERO_RETURN:
      return {};
    default:
      // OpenSSL must send no closing alert after a fatal error.
      SSL_set_quiet_shutdown(tls_.get(), 1);
      return {};
  }
}

}  // namespace idlens::server::http
