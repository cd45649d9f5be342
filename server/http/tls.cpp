#include "server/http/tls.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <system_error>

namespace idlens::server::http {
namespace {

Failure unusable(const std::string& what) {
  const unsigned long error = ERR_get_error();
  const char* reason = ERR_reason_error_string(error);
  const std::string cause = ERR_SYSTEM_ERROR(error) ? std::generic_category().message(ERR_GET_REASON(error))
                            : reason != nullptr     ? reason
                                                    : "no reason given";
  ERR_clear_error();
  return {Failure::Code::kInvalidRequest, what + " (" + cause + ")."};
}

}  // namespace

Outcome<TlsContext> load_tls(const TlsFiles& files) {
  TlsContext context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (!context) return unusable("TLS cannot be set up");
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20");
  // No session is resumed. The key of the tickets never changes, so it would open recorded TLS 1.2.
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_num_tickets(context.get(), 0);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_mode(context.get(), SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_RELEASE_BUFFERS);
  // Otherwise records that hold no data could keep one read going past its deadline.
  SSL_CTX_clear_mode(context.get(), SSL_MODE_AUTO_RETRY);
  // The default would ask on the terminal.
  SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
  if (SSL_CTX_use_certificate_chain_file(context.get(), files.cert.c_str()) != 1) {
    return unusable("--tls-cert " + files.cert.string() + " must be a certificate in PEM");
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), files.key.c_str(), SSL_FILETYPE_PEM) != 1 ||
      SSL_CTX_check_private_key(context.get()) != 1) {
    return unusable("--tls-key " + files.key.string() +
                    " must be that certificate's private key, in PEM and with no passphrase");
  }
  return context;
}

}  // namespace idlens::server::http
