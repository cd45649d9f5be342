// A request's body, of a declared length or in chunks. httplib's own reader bounds neither.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "server/http/byte_budget.h"
#include "server/http/metered_stream.h"
#include "server/http/refusal.h"

namespace idlens::server::http {

/// A body or an answer needs no share of the budget up to here, so that get_scan never waits behind photos.
inline constexpr std::size_t kFreeBytes = std::size_t{16} << 10;

Refusal body_too_large(std::size_t most_bytes);

/// With no `length` it reads chunks, of `most_bytes` in all. What arrives is charged to `share`.
std::variant<std::string, Refusal> read_body(MeteredStream& stream, std::optional<std::size_t> length,
                                             std::size_t most_bytes, const Limits& limits,
                                             ByteBudget::Share& share);

}  // namespace idlens::server::http
