#include "server/object_schema.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

namespace idlens::server {

using valijson::adapters::NlohmannJsonAdapter;

namespace {

/// The caller chose the name, so it is quoted only in part, and only in printable ASCII.
std::string quote_name(const std::string& name) {
  constexpr std::size_t kMaxLength = 64;
  std::string shown = name.substr(0, kMaxLength);
  for (char& character : shown) {
    if (character < ' ' || character > '~') character = '?';
  }
  return "'" + shown + (name.size() > kMaxLength ? "...'" : "'");
}

/// valijson stops counting a string's length at a NUL, and reads beyond a table of its own on broken UTF-8.
bool would_fool_valijson(const Json& value, std::ptrdiff_t longest) {
  const auto* text = value.get_ptr<const std::string*>();
  if (text == nullptr) return false;
  const auto opens_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  return !simdjson::validate_utf8(*text) ||
         (text->find('\0') != std::string::npos && std::ranges::count_if(*text, opens_character) > longest);
}

/// " from 1 to 100", or with a unit " of at most 128 characters". Empty when the rule has no bounds.
std::string bounds_of(const OrderedJson& rule, const char* least_key, const char* most_key,
                      const std::string& unit) {
  const std::string least = rule.contains(least_key) ? to_text(rule[least_key]) : "";
  const std::string most = rule.contains(most_key) ? to_text(rule[most_key]) : "";
  if (most.empty()) return least.empty() ? "" : " of at least " + least + unit;
  if (least.empty()) return " of at most " + most + unit;
  if (least == most) return " of " + most + unit;
  return (unit.empty() ? " from " : " of ") + least + " to " + most + unit;
}

/// What a property's schema asks for, in words.
std::string expectation_of(const OrderedJson& rule) {
  if (rule.contains("enum")) {
    std::vector<std::string> choices;
    for (const OrderedJson& choice : rule["enum"]) choices.push_back(to_text(choice));
    return fmt::to_string(fmt::join(choices, " or "));
  }
  // Of a list of types, the others are null.
  const OrderedJson types = rule.value("type", OrderedJson("value"));
  const std::string type = types.front();
  if (type == "boolean") return "true or false";
  if (type == "string") return "a string" + bounds_of(rule, "minLength", "maxLength", " characters");
  if (type == "integer") return "a whole number" + bounds_of(rule, "minimum", "maximum", "");
  return "a JSON " + type + " that fits its schema";
}

}  // namespace

struct ObjectSchema::Compiled {
  OrderedJson properties;
  OrderedJson required;
  bool is_closed = false;  ///< No other property is allowed.
  valijson::Schema schema;
};

ObjectSchema::ObjectSchema(const OrderedJson& schema) {
  auto compiled = std::make_shared<Compiled>();
  compiled->properties = schema.at("properties");
  compiled->required = schema.value("required", OrderedJson::array());
  compiled->is_closed = schema.contains("additionalProperties") && schema.at("additionalProperties") == false;
  const Json source(schema);
  valijson::SchemaParser().populateSchema(NlohmannJsonAdapter(source), compiled->schema);
  compiled_ = std::move(compiled);
}

std::optional<std::string> ObjectSchema::find_fault(const Json& object) const {
  for (const auto& [name, property] : compiled_->properties.items()) {
    const auto longest = property.value("maxLength", std::ptrdiff_t{0});
    if (longest > 0 && would_fool_valijson(member(object, name.c_str()), longest))
      return name + " must be UTF-8 text of at most " + std::to_string(longest) + " characters.";
  }
  valijson::ValidationResults faults;
  valijson::Validator validator(valijson::Validator::kStrongTypes);
  if (validator.validate(compiled_->schema, NlohmannJsonAdapter(object), &faults)) return std::nullopt;

  // valijson's own words do not say what was expected. Its context is "<root>", then "[name]" for a property.
  const std::vector<std::string>& context = faults.begin()->context;
  std::vector<std::string> names;
  for (const auto& [name, rule] : compiled_->properties.items()) {
    if (context.size() > 1 && context[1] == "[" + name + "]")
      return name + " must be " + expectation_of(rule) + ".";
    names.push_back(name);
  }
  const std::string known =
      names.empty() ? "None is needed." : fmt::format("The known arguments are: {}.", fmt::join(names, ", "));
  if (!object.is_object()) return "The arguments must be a JSON object. " + known;
  for (const auto& item : object.items()) {
    if (compiled_->is_closed && !compiled_->properties.contains(item.key()))
      return "The argument " + quote_name(item.key()) + " is unknown. " + known;
  }
  for (const std::string name : compiled_->required) {
    if (!object.contains(name)) return "The argument " + name + " is required.";
  }
  return "The arguments do not fit their schema.";
}

}  // namespace idlens::server
