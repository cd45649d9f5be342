#include "server/http/request_head.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "server/any_case.h"

namespace idlens::server::http {
namespace {

/// Each takes a hundred bytes of memory, however short it is. The same holds for a query's parameters.
constexpr std::size_t kMaxFields = 100;

bool is_token_character(unsigned char byte) {
  return std::isalnum(byte) != 0 || std::string_view("!#$%&'*+-.^_`|~").find(byte) != std::string_view::npos;
}

Refusal not_http() { return malformed("This is not a well-formed HTTP/1.1 request."); }

Refusal too_large(std::size_t header_bytes) {
  return {431, "headers_too_large",
          fmt::format("The headers are over {} KiB, or more than {}.", header_bytes >> 10, kMaxFields)};
}

std::optional<Refusal> read_lines(MeteredStream& stream, std::size_t header_bytes, RequestHead& head) {
  for (;;) {
    auto read = stream.read_line(header_bytes);
    if (const auto* fault = std::get_if<LineFault>(&read)) {
      if (*fault == LineFault::kTooLong && head.request_line.empty())
        return Refusal{414, "invalid_request", "The request line is over 8 KiB."};
      if (*fault == LineFault::kTooLong) return too_large(header_bytes);
      return *fault == LineFault::kUnfinished ? too_slow() : not_http();
    }
    auto& line = std::get<std::string>(read);
    // Some clients send an empty line after a body, which leaves this empty for another round.
    if (head.request_line.empty()) {
      if (std::cmp_greater_equal(std::ranges::count(line, '&'), kMaxFields)) {
        return Refusal{414, "invalid_request", fmt::format("The query has over {} parameters.", kMaxFields)};
      }
      head.request_line = std::move(line);
      continue;
    }
    if (line.empty()) return std::nullopt;
    std::optional<Field> field = parse_field(line);
    if (!field) return not_http();
    if (head.fields.size() == kMaxFields) return too_large(header_bytes);
    head.fields.push_back(*std::move(field));
  }
}

std::optional<std::size_t> parse_length(const std::string& text) {
  std::size_t length = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), length);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(length) : std::nullopt;
}

std::optional<Refusal> interpret_fields(RequestHead& head) {
  const bool is_current = head.request_line.ends_with(" HTTP/1.1");
  head.knows_chunks = is_current;
  head.is_last = !is_current;
  int framings = 0;
  for (const auto& [name, value] : head.fields) {
    if (equals_in_any_case(name, "Content-Length")) {
      ++framings;
      head.length = parse_length(value);
      if (!head.length) return malformed("Content-Length must be one number.");
    } else if (equals_in_any_case(name, "Transfer-Encoding")) {
      ++framings;
      head.length.reset();
      if (!is_current || !equals_in_any_case(value, "chunked"))
        return malformed("Transfer-Encoding must be chunked and nothing else, in HTTP/1.1.");
    } else if (equals_in_any_case(name, "Content-Encoding")) {
      head.is_compressed = head.is_compressed || !(value.empty() || equals_in_any_case(value, "identity"));
    } else if (equals_in_any_case(name, "Expect")) {
      head.expects_continue = is_current && equals_in_any_case(value, "100-continue");
    } else if (equals_in_any_case(name, "Connection")) {
      head.is_last = head.is_last || ::strcasestr(value.c_str(), "close") != nullptr;
    }
  }
  if (framings > 1) return malformed("Send one Content-Length or one Transfer-Encoding, and not both.");
  return std::nullopt;
}

/// A target may be a whole URL, whose host then stands for the Host header (RFC 9112, 3.2.2).
void move_host_out_of_target(RequestHead& head) {
  std::string& line = head.request_line;
  const std::size_t target = line.find(' ') + 1;
  for (const std::string_view scheme : {"http://", "https://"}) {
    if (!starts_in_any_case(std::string_view(line).substr(target), scheme)) continue;
    const std::size_t host = target + scheme.size();
    const std::size_t end = std::min(line.find_first_of("/? ", host), line.size());
    std::erase_if(head.fields, [](const Field& field) { return equals_in_any_case(field.first, "Host"); });
    head.fields.emplace_back("Host", line.substr(host, end - host));
    line.replace(target, end - target, line[end] == '/' ? "" : "/");
    return;
  }
}

/// Debian 12's httplib refuses a second question mark, and keeps only what follows a value's last "=".
std::string with_query_escaped(std::string_view line) {
  const std::size_t mark = line.find('?');
  std::string escaped(line.substr(0, mark == std::string_view::npos ? mark : mark + 1));
  bool is_in_value = false;
  for (const char byte : line.substr(escaped.size())) {
    escaped += byte == '?' ? "%3F" : byte == '=' && is_in_value ? "%3D" : std::string_view(&byte, 1);
    is_in_value = byte == '=' || (is_in_value && byte != '&');
  }
  return escaped;
}

}  // namespace

std::optional<Field> parse_field(std::string_view line) {
  const std::size_t colon = line.find(':');
  const std::string_view name = line.substr(0, colon);
  if (colon == std::string_view::npos || name.empty() || !std::ranges::all_of(name, is_token_character))
    return std::nullopt;
  std::string_view value = line.substr(colon + 1);
  value = value.substr(0, value.find_last_not_of(" \t") + 1);
  value.remove_prefix(std::min(value.find_first_not_of(" \t"), value.size()));
  return Field(name, value);
}

RequestHead read_head(MeteredStream& stream, std::size_t header_bytes) {
  RequestHead head;
  head.refusal = read_lines(stream, header_bytes, head);
  if (!head.refusal) head.refusal = interpret_fields(head);
  move_host_out_of_target(head);
  head.request_line = with_query_escaped(head.request_line);
  return head;
}

}  // namespace idlens::server::http
