#include "mrz/aamva_elements.h"

#include <utf8proc.h>

#include <algorithm>
#include <vector>

#include "mrz/layout.h"

namespace idlens::mrz {
namespace {

constexpr std::size_t kLatestFileType = 16;  // It stands at byte 4, unless something went before the header.
constexpr std::size_t kIdLength = 3;
constexpr std::size_t kTypeLength = 2;

bool is_separator(char byte) { return static_cast<unsigned char>(byte) < ' '; }

bool opens_with_id(std::string_view text) {
  return text.size() >= kIdLength && text[0] == 'D' && text[1] >= 'A' && text[1] <= 'D' && is_letter(text[2]);
}

bool opens_with_type(std::string_view text) {
  return text.starts_with("DL") || text.starts_with("ID") || text.starts_with("EN");
}

/// As in ZOZOA: the type of a jurisdiction's own subfile, then its first id. It may hold any bytes.
bool opens_local_subfile(std::string_view text) {
  return text.size() >= 4 && text[0] == 'Z' && text.substr(0, 2) == text.substr(2, 2);
}

/// The standard asks for Latin-1, but some issuers write UTF-8.
std::vector<utf8proc_int32_t> code_points(std::string_view text) {
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  std::vector<utf8proc_int32_t> points;
  for (utf8proc_ssize_t at = 0; at < std::ssize(text);) {
    const utf8proc_ssize_t length =
        utf8proc_iterate(bytes + at, std::ssize(text) - at, &points.emplace_back());
    if (length < 0) return {bytes, bytes + text.size()};
    at += length;
  }
  return points;
}

std::string clean_value(std::string_view text) {
  std::string value;
  for (const utf8proc_int32_t point : code_points(text)) {
    const utf8proc_category_t category = utf8proc_category(point);
    // The categories from ZS on are spaces, controls, invisible marks and private characters.
    if (category != UTF8PROC_CATEGORY_CN && category < UTF8PROC_CATEGORY_ZS) {
      utf8proc_uint8_t bytes[4];
      value.append(bytes, bytes + utf8proc_encode_char(point, bytes));
    } else if (!value.empty() && value.back() != ' ') {
      value += ' ';
    }
  }
  if (value.ends_with(' ')) value.pop_back();
  return value;
}

/// What follows the file type, from the issuer's number on.
std::optional<std::string_view> after_file_type(std::string_view bytes) {
  for (const std::string_view file_type : {"ANSI", "AAMVA"}) {
    const std::size_t at = bytes.find(file_type);
    if (at > kLatestFileType) continue;
    bytes.remove_prefix(at + file_type.size());
    return bytes.substr(bytes.starts_with(' ') ? 1 : 0);
  }
  return std::nullopt;
}

std::size_t find_first_element(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (opens_with_type(rest) && opens_with_id(rest.substr(kTypeLength))) return at + kTypeLength;
    if (opens_with_id(rest) && !is_letter(text[at - 1])) return at;
  }
  return text.size();
}

}  // namespace

std::optional<AamvaElements> split_aamva(std::string_view bytes) {
  const std::optional<std::string_view> text = after_file_type(bytes);
  if (!text) return std::nullopt;
  AamvaElements elements{.issuer_number = std::string(text->substr(0, 6))};

  const std::size_t first = find_first_element(*text);
  for (std::size_t at = 0; at + kTypeLength <= first && elements.subfile_type.empty(); ++at) {
    if (opens_with_type(text->substr(at))) elements.subfile_type = text->substr(at, kTypeLength);
  }
  for (std::string_view rest = text->substr(first); !rest.empty() && !opens_local_subfile(rest);) {
    const std::string_view line(rest.begin(), std::ranges::find_if(rest, is_separator));
    if (opens_with_id(line))
      elements.values.emplace(line.substr(0, kIdLength), clean_value(line.substr(kIdLength)));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return elements;
}

}  // namespace idlens::mrz
