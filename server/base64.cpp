#include "server/base64.h"

#include <modp_b64.h>

#include "server/base64_blocks.h"

namespace idlens::server {
namespace {

std::string_view without_data_url_prefix(std::string_view text) {
  constexpr std::string_view kMarker = ";base64,";
  const std::size_t marker = text.starts_with("data:") ? text.find(kMarker) : std::string_view::npos;
  return marker == std::string_view::npos ? text : text.substr(marker + kMarker.size());
}

std::string in_strict_form(std::string_view text) {
  std::string strict(text.size() + 3, '=');
  char* end = strict.data();
  for (const char character : text) {
    if (character == ' ' || character == '\n' || character == '\r' || character == '\t') continue;
    *end++ = character == '-' ? '+' : character == '_' ? '/' : character;
  }
  const std::size_t length = end - strict.data();
  strict.resize((length + 3) / 4 * 4);
  return strict;
}

}  // namespace

std::string encode_base64(std::string_view bytes) {
  std::string text(modp_b64_encode_len(bytes.size()), '\0');
  text.resize(modp_b64_encode(text.data(), bytes.data(), bytes.size()));
  return text;
}

std::optional<std::string> decode_base64(std::string_view text) {
  if (text.size() % 4 != 0) return std::nullopt;
  std::string bytes;
  bytes.reserve(modp_b64_decode_len(text.size()));
  text.remove_prefix(decode_base64_blocks(text, bytes));
  const std::size_t start = bytes.size();
  bytes.resize(start + modp_b64_decode_len(text.size()));
  const std::size_t size = modp_b64_decode(&bytes[start], text.data(), text.size());
  if (size == static_cast<std::size_t>(-1)) return std::nullopt;
  bytes.resize(start + size);
  return bytes;
}

std::optional<std::string> decode_base64_leniently(std::string_view text) {
  const std::string_view payload = without_data_url_prefix(text);
  if (auto bytes = decode_base64(payload)) return bytes;
  return decode_base64(in_strict_form(payload));
}

}  // namespace idlens::server
