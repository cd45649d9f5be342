#pragma once

#include <chrono>
#include <cstddef>

#include "ocr/image_error.h"
#include "server/http/route.h"

namespace idlens::server::http {

/// How slowly a client may send a body, or take an answer.
struct Pace {
  std::size_t bytes_per_second = std::size_t{8} << 10;
  /// How far it may fall behind that rate. Being ahead earns nothing, or a burst would pay for a long drip.
  std::chrono::milliseconds lag = std::chrono::seconds(20);
  std::chrono::milliseconds longest = std::chrono::minutes(10);
};

struct Limits {
  std::size_t header_bytes = std::size_t{32} << 10;
  std::size_t body_bytes = kMaxBodyBytes;
  /// The body of a PUT, which is one file.
  std::size_t upload_bytes = ocr::kMaxImageBytes;
  /// Of all large bodies and answers together. It is raised to one and a half of the largest body.
  std::size_t bytes_in_flight = 0;
  /// Fewer where the process may not have that many descriptors or stacks.
  std::size_t connections = 2048;
  std::chrono::milliseconds idle = std::chrono::seconds(60);
  /// For the headers, and again for a TLS handshake.
  std::chrono::milliseconds header_time = std::chrono::seconds(10);
  Pace pace{};
  /// After this long a transfer is slow, and may lose its memory or its connection to one that needs it.
  std::chrono::milliseconds slow_after = std::chrono::seconds(2);
  /// To wait for a share of bytes_in_flight.
  std::chrono::milliseconds queue_time = std::chrono::seconds(10);
};

}  // namespace idlens::server::http
