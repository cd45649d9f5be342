#pragma once

#include <fmt/format.h>
#include <openssl/sha.h>

#include <array>
#include <string>
#include <string_view>

namespace idlens::server {

/// In hexadecimal, as sha256sum prints it, so that an operator can find an id in the log.
inline std::string sha256_of(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), hash.data());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

}  // namespace idlens::server
