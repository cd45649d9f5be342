// Who is asking. Every scan, upload, retake and subscription belongs to one caller.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace idlens::server {

struct Caller {
  enum class Proof : std::uint8_t {
    kNone,     ///< Anyone on this machine, over HTTP, while the server has no credentials.
    kProcess,  ///< Whoever started the program, over stdio.
    kKey,
    kToken,
  };

  Proof proof = Proof::kNone;
  std::string owner = "local";  ///< As the store knows the caller.
  std::string name = "local";   ///< As the log does.
  /// Empty for a caller who has the server's default. 0 is no limit.
  std::optional<std::int64_t> rate_limit{};
  std::optional<std::int64_t> monthly_quota{};
  /// The URL, with no path, at which this caller reaches the server. Empty over stdio.
  std::string site{};

  [[nodiscard]] bool is_anonymous() const { return proof == Proof::kNone; }
  [[nodiscard]] bool has_credential() const { return proof == Proof::kKey || proof == Proof::kToken; }
};

}  // namespace idlens::server
