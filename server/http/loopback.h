// Which hosts and origins are this machine. A web page elsewhere can make a browser call a local port,
// even under a name that it has pointed at 127.0.0.1, but it cannot forge Host or Origin.
#pragma once

#include <string_view>

namespace idlens::server::http {

/// "localhost", or a literal address in 127.0.0.0/8, or ::1.
bool is_loopback_address(std::string_view address);

/// The value of a Host header: an address, in brackets if IPv6, and perhaps a port.
bool is_loopback_host(std::string_view host);

bool is_loopback_origin(std::string_view origin);

}  // namespace idlens::server::http
