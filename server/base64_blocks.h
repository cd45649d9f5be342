// The bulk of a photo's base64, with vector instructions. Debian 12 has no library that uses them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace idlens::server {

/// Appends what the start of the text decodes to, and gives how many characters that took: a multiple of
/// four, and perhaps none. It stops short of padding, of any other character outside the standard alphabet,
/// and of a last part that fills no block.
std::size_t decode_base64_blocks(std::string_view text, std::string& bytes);

}  // namespace idlens::server
