// The rule of the fence around image_url.
#pragma once

struct sockaddr;

namespace idlens::server {

/// True for an ordinary address of the internet. False for this machine, private networks, link-local and
/// reserved ranges, multicast, and every IPv6 form that carries an IPv4 address within it.
bool is_public_address(const sockaddr& address);

}  // namespace idlens::server
