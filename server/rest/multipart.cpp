#include "server/rest/multipart.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "server/any_case.h"

namespace idlens::server::rest {
namespace {

constexpr std::string_view kLineEnd = "\r\n";
constexpr std::size_t kNowhere = std::string_view::npos;
constexpr std::size_t kMaxHeadBytes = 4096;

/// In linear time, whatever the body holds.
std::size_t find_in(std::string_view text, std::string_view wanted) {
  const void* found = ::memmem(text.data(), text.size(), wanted.data(), wanted.size());
  return found == nullptr ? kNowhere : static_cast<const char*>(found) - text.data();
}

void skip(std::string_view& text, std::size_t count) { text.remove_prefix(std::min(count, text.size())); }

/// From a header such as `form-data; filename="a; name=b"; name=image`. `key` ends with its equals sign.
std::optional<std::string_view> parameter(std::string_view header, std::string_view key) {
  for (skip(header, header.find(';')); !header.empty(); skip(header, header.find(';'))) {
    skip(header, header.find_first_not_of("; \t"));
    const bool is_wanted = starts_in_any_case(header, key);
    skip(header, header.find('='));
    skip(header, 1);
    const bool is_quoted = header.starts_with('"');
    skip(header, is_quoted ? 1 : 0);
    const std::string_view value = header.substr(0, header.find_first_of(is_quoted ? "\"" : "; \t"));
    if (is_wanted) return value;
    skip(header, value.size());
  }
  return std::nullopt;
}

/// `part` begins with the end of its boundary's line.
std::optional<FormPart> read_part(std::string_view part) {
  const std::size_t head_end = find_in(part.substr(0, kMaxHeadBytes), "\r\n\r\n");
  if (head_end == kNowhere) return std::nullopt;
  for (std::string_view head = part.substr(0, head_end); !head.empty(); skip(head, head.find(kLineEnd))) {
    skip(head, head.starts_with(kLineEnd) ? kLineEnd.size() : 0);
    if (!starts_in_any_case(head, "Content-Disposition:")) continue;
    if (const auto name = parameter(head.substr(0, head.find(kLineEnd)), "name="))
      return FormPart{*name, part.substr(head_end + 2 * kLineEnd.size())};
  }
  return std::nullopt;
}

Failure malformed(const std::string& cause) {
  return {Failure::Code::kInvalidRequest, "The multipart body is malformed: " + cause + "."};
}

}  // namespace

Outcome<std::vector<FormPart>> split_form(std::string_view content_type, std::string_view body) {
  const std::string_view boundary = parameter(content_type, "boundary=").value_or("");
  if (boundary.empty() || boundary.size() > 200) return malformed("Content-Type names no boundary");
  const std::string delimiter = "\r\n--" + std::string(boundary);
  const std::string_view opening = std::string_view(delimiter).substr(kLineEnd.size());
  const std::size_t start = find_in(body, opening);
  if (start == kNowhere) return malformed("the boundary is not in it");
  skip(body, start + opening.size());

  std::vector<FormPart> parts;
  while (!body.starts_with("--")) {
    const std::size_t end = find_in(body, delimiter);
    if (end == kNowhere) return malformed("it is cut short");
    if (parts.size() == kMaxFormParts)
      return malformed("it has over " + std::to_string(kMaxFormParts) + " parts");
    const std::optional<FormPart> part = read_part(body.substr(0, end));
    if (!part) return malformed("a part has no name");
    parts.push_back(*part);
    skip(body, end + delimiter.size());
  }
  return parts;
}

}  // namespace idlens::server::rest
