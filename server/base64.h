#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace idlens::server {

std::string encode_base64(std::string_view bytes);

/// Strict RFC 4648: the standard alphabet, padded, with no white space. Empty when the text is not that.
std::optional<std::string> decode_base64(std::string_view text);

/// Also takes base64 as tools write it: in a data: URL, wrapped into lines, unpadded or URL-safe.
std::optional<std::string> decode_base64_leniently(std::string_view text);

}  // namespace idlens::server
