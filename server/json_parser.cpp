#include "server/json_parser.h"

#include <simdjson.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace idlens::server {
namespace {

static_assert(kJsonPadding >= simdjson::SIMDJSON_PADDING);

/// The quote that closes the string opened at `open`, or the end of the text.
std::size_t end_of_string(std::string_view text, std::size_t open) {
  for (std::size_t quote = open; (quote = text.find('"', quote + 1)) != std::string_view::npos;) {
    const std::size_t backslashes = quote - 1 - text.find_last_not_of('\\', quote - 1);
    if (backslashes % 2 == 0) return quote;
  }
  return text.size();
}

/// simdjson indexes every token before it can refuse anything, so this bound has to come first.
bool has_too_much_structure(std::string_view text) {
  std::size_t steps = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (++steps > kMaxJsonBytesOutsideStrings) return true;
    if (text[at] == '"') at = end_of_string(text, at);
  }
  return false;
}

/// JSON Schema counts 24.0 as an integer, and clients in some languages send it so.
Json number_from(double number) {
  constexpr double kLargestExactInteger = 0x1p53;
  const bool is_whole = std::trunc(number) == number && std::abs(number) <= kLargestExactInteger;
  return is_whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

Json convert(simdjson::dom::element element) {
  using Type = simdjson::dom::element_type;
  switch (element.type()) {
    case Type::OBJECT: {
      Json object = Json::object();
      for (const auto [key, value] : simdjson::dom::object(element))
        object[std::string(key)] = convert(value);
      return object;
    }
    case Type::ARRAY: {
      Json array = Json::array();
      for (const auto value : simdjson::dom::array(element)) array.push_back(convert(value));
      return array;
    }
    case Type::STRING:
      return std::string(element.get_string().value());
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

}  // namespace

Outcome<Json> parse_json(std::string text) {
  if (has_too_much_structure(text)) {
    return Failure{Failure::Code::kTooLarge, "The body is not JSON with at most " +
                                                 std::to_string(kMaxJsonBytesOutsideStrings >> 10) +
                                                 " KiB outside its strings."};
  }
  // nlohmann's own parser takes 8 ms a megabyte, and a request is mostly megabytes of base64.
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  // simdjson refuses at the depth it is given.
  simdjson::error_code error = parser.allocate(text.size(), kMaxJsonDepth + 1);
  if (error == simdjson::SUCCESS) error = parser.parse(text).get(root);
  if (error == simdjson::DEPTH_ERROR) {
    return Failure{Failure::Code::kTooLarge,
                   "The JSON is nested more than " + std::to_string(kMaxJsonDepth) + " levels deep."};
  }
  if (error != simdjson::SUCCESS) {
    // These messages are fixed, and never quote the input.
    return Failure{Failure::Code::kInvalidRequest,
                   std::string("The body is not valid JSON. ") + simdjson::error_message(error)};
  }
  std::string().swap(text);
  return convert(root);
}

}  // namespace idlens::server
