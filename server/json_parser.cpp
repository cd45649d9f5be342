#include "server/json_parser.h"

#include <simdjson.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

namespace idlens::server {
namespace {

/// A request is mostly megabytes of base64, which simdjson would pass over twice and copy into fresh pages.
/// So strings that stand for themselves are taken out, and it parses the rest.
struct Outline {
  std::string text;  ///< Each empty string in it stands for the next of `plain_strings`.
  std::vector<std::string> plain_strings;
  std::size_t next = 0;
};

/// Anything but ASCII that needs no escape. As a signed byte, what is not ASCII is negative.
bool is_special(char byte) { return static_cast<signed char>(byte) < ' ' || byte == '"' || byte == '\\'; }

std::size_t find_special(std::string_view text, std::size_t from) {
  // A whole block is tested with no branch, which the compiler does with vector instructions.
  constexpr std::size_t kBlock = 256;
  for (; from + kBlock <= text.size(); from += kBlock) {
    std::uint8_t found = 0;
    for (const char byte : std::string_view(text.data() + from, kBlock)) found |= is_special(byte) ? 1 : 0;
    if (found != 0) break;
  }
  return std::find_if(text.begin() + from, text.end(), is_special) - text.begin();
}

/// The first quote at or after `from` that is not escaped, or the end of the text.
std::size_t find_closing_quote(std::string_view text, std::size_t from) {
  for (std::size_t quote = from; (quote = text.find('"', quote)) != std::string_view::npos; ++quote) {
    const std::size_t backslashes = quote - 1 - text.find_last_not_of('\\', quote - 1);
    if (backslashes % 2 == 0) return quote;
  }
  return text.size();
}

/// Empty when too much lies outside strings. simdjson indexes every token before it can refuse anything, so
/// this bound has to come first.
std::optional<std::vector<std::string_view>> find_plain_strings(std::string_view text) {
  std::vector<std::string_view> strings;
  for (std::size_t at = 0, steps = 0; at < text.size(); ++at) {
    if (++steps > kMaxJsonBytesOutsideStrings) return std::nullopt;
    if (text[at] != '"') continue;
    const std::size_t first = at + 1;
    const std::size_t special = find_special(text, first);
    at = find_closing_quote(text, special);
    if (at == special) strings.push_back(text.substr(first, at - first));
  }
  return strings;
}

std::optional<Outline> outline_of(std::string_view text) {
  const auto strings = find_plain_strings(text);
  if (!strings) return std::nullopt;
  Outline outline{.plain_strings{strings->begin(), strings->end()}};
  std::size_t size = text.size();
  for (const std::string_view string : *strings) size -= string.size();
  outline.text.reserve(size + simdjson::SIMDJSON_PADDING);  // With less, simdjson would copy it.
  std::string_view::iterator copied = text.begin();
  for (const std::string_view string : *strings) {
    outline.text.append(copied, string.begin());
    copied = string.end();
  }
  outline.text.append(copied, text.end());
  return outline;
}

std::string string_from(std::string_view parsed, Outline& outline) {
  return parsed.empty() ? std::move(outline.plain_strings.at(outline.next++)) : std::string(parsed);
}

/// JSON Schema counts 24.0 as an integer, and clients in some languages send it so.
Json number_from(double number) {
  constexpr double kLargestExactInteger = 0x1p53;
  const bool is_whole = std::trunc(number) == number && std::abs(number) <= kLargestExactInteger;
  return is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

Json convert(simdjson::dom::element element, Outline& outline) {
  using Type = simdjson::dom::element_type;
  switch (element.type()) {
    case Type::OBJECT: {
      Json object = Json::object();
      for (const auto [key, value] : simdjson::dom::object(element)) {
        Json& place = object[string_from(key, outline)];
        place = convert(value, outline);
      }
      return object;
    }
    case Type::ARRAY: {
      Json array = Json::array();
      for (const auto value : simdjson::dom::array(element)) array.push_back(convert(value, outline));
      return array;
    }
    case Type::STRING:
      return string_from(element.get_string().value(), outline);
    case Type::INT64:
      return element.get_int64().value();
    case Type::UINT64:
      return element.get_uint64().value();
    case Type::DOUBLE:
      return number_from(element.get_double().value());
    case Type::BOOL:
      return element.get_bool().value();
    case Type::NULL_VALUE:
      break;
  }
  return nullptr;
}

Outcome<Json> parse(std::optional<Outline> outline) {
  if (!outline) {
    return Failure{Failure::Code::kTooLarge, "The body is not JSON with at most " +
                                                 std::to_string(kMaxJsonBytesOutsideStrings >> 10) +
                                                 " KiB outside its strings."};
  }
  // nlohmann's own parser takes 8 ms a megabyte, and base64 that is wrapped into lines is still here.
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  // simdjson refuses at the depth it is given.
  simdjson::error_code error = parser.allocate(outline->text.size(), kMaxJsonDepth + 1);
  if (error == simdjson::SUCCESS) error = parser.parse(outline->text).get(root);
  if (error == simdjson::DEPTH_ERROR) {
    return Failure{Failure::Code::kTooLarge,
                   "The JSON is nested more than " + std::to_string(kMaxJsonDepth) + " levels deep."};
  }
  if (error != simdjson::SUCCESS) {
    // These messages are fixed, and never quote the input.
    return Failure{Failure::Code::kInvalidRequest,
                   std::string("The body is not valid JSON. ") + simdjson::error_message(error)};
  }
  std::string().swap(outline->text);
  return convert(root, *outline);
}

}  // namespace

Outcome<Json> parse_json(std::string text) {
  std::optional<Outline> outline = outline_of(text);
  std::string().swap(text);
  return parse(std::move(outline));
}

Outcome<Json> parse_borrowed_json(std::string_view text) { return parse(outline_of(text)); }

}  // namespace idlens::server
