// A request's headers, and how its body is framed. Whatever a proxy in front could take in another way than
// we do is refused (RFC 9112, sections 5, 6 and 11.2).
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/http/metered_stream.h"
#include "server/http/refusal.h"

namespace idlens::server::http {

using Field = std::pair<std::string, std::string>;

struct RequestHead {
  /// Empty unless it arrived in full and within bounds. Its target is a path, as httplib needs it.
  std::string request_line;
  std::vector<Field> fields;
  std::optional<std::size_t> length = 0;  ///< Of the body, which otherwise comes in chunks.
  bool is_compressed = false;
  bool expects_continue = false;
  bool knows_chunks = false;  ///< HTTP/1.0 does not.
  bool is_last = false;       ///< The client will send no other request.
  /// With this the members above are incomplete.
  std::optional<Refusal> refusal;
};

/// Reads within the stream's allowance, which must be `header_bytes`.
RequestHead read_head(MeteredStream& stream, std::size_t header_bytes);

/// A line of the headers or the trailers, as its name and value.
std::optional<Field> parse_field(std::string_view line);

}  // namespace idlens::server::http
