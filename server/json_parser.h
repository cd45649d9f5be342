// Untrusted text to JSON, at the speed of memory and within bounds.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "server/failure.h"
#include "server/json.h"

namespace idlens::server {

inline constexpr std::size_t kMaxJsonDepth = 64;
/// A parsed value takes many times the bytes of its text, unless it is a string.
inline constexpr std::size_t kMaxJsonBytesOutsideStrings = std::size_t{64} << 10;

/// Takes the text so as to free it early: at no time are there more than two copies of a large string.
Outcome<Json> parse_json(std::string text);

Outcome<Json> parse_borrowed_json(std::string_view text);

}  // namespace idlens::server
