#include "server/service/public_address.h"

#include <netinet/in.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace idlens::server {
namespace {

/// A range, by the first 32 bits of its addresses.
struct Block {
  std::uint32_t start;
  int prefix_bits;

  [[nodiscard]] constexpr bool holds(std::uint32_t bits) const {
    return (bits ^ start) >> (32 - prefix_bits) == 0;
  }
};

constexpr Block v4(std::uint32_t first, std::uint32_t second, std::uint32_t third, int prefix_bits) {
  return {first << 24 | second << 16 | third << 8, prefix_bits};
}

// After IANA's registries of special-purpose addresses.
constexpr std::array kSpecialV4{
    v4(0, 0, 0, 8),          // This network
    v4(10, 0, 0, 8),         // Private
    v4(100, 64, 0, 10),      // Carrier-grade NAT
    v4(127, 0, 0, 8),        // Loopback
    v4(169, 254, 0, 16),     // Link-local
    v4(172, 16, 0, 12),      // Private
    v4(192, 0, 0, 24),       // Protocol assignments
    v4(192, 0, 2, 24),       // Documentation
    v4(192, 88, 99, 24),     // 6to4 relays
    v4(192, 168, 0, 16),     // Private
    v4(198, 18, 0, 15),      // Benchmarking
    v4(198, 51, 100, 24),    // Documentation
    v4(203, 0, 113, 24),     // Documentation
    v4(224, 0, 0, 3),        // Multicast, reserved and broadcast
    Block{0xA83F'8110, 32},  // 168.63.129.16, which inside Azure is the host's own service
};
constexpr Block kGlobalV6{0x2000'0000, 3};
constexpr std::array kSpecialV6{
    Block{0x2001'0000, 23},  // Protocol assignments, Teredo among them
    Block{0x2001'0DB8, 32},  // Documentation
    Block{0x2002'0000, 16},  // 6to4
    Block{0x3FFF'0000, 20},  // Documentation
};

bool is_outside(const auto& blocks, std::uint32_t bits) {
  return std::none_of(blocks.begin(), blocks.end(), [&](const Block& block) { return block.holds(bits); });
}

}  // namespace

bool is_public_address(const sockaddr& address) {
  if (address.sa_family == AF_INET) {
    return is_outside(kSpecialV4, ntohl(reinterpret_cast<const sockaddr_in&>(address).sin_addr.s_addr));
  }
  if (address.sa_family != AF_INET6) return false;
  const std::uint32_t bits = ntohl(reinterpret_cast<const sockaddr_in6&>(address).sin6_addr.s6_addr32[0]);
  return kGlobalV6.holds(bits) && is_outside(kSpecialV6, bits);
}

}  // namespace idlens::server
