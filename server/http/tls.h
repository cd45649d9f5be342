#pragma once

#include <openssl/types.h>

#include <filesystem>
#include <memory>

#include "server/failure.h"

namespace idlens::server::http {

/// Both in PEM. They may be one file.
struct TlsFiles {
  std::filesystem::path cert;  ///< The server's certificate, and after it the rest of its chain.
  std::filesystem::path key;
};

/// What all TLS connections have in common. Any thread may use it.
using TlsContext = std::shared_ptr<SSL_CTX>;

Outcome<TlsContext> load_tls(const TlsFiles& files);

}  // namespace idlens::server::http
