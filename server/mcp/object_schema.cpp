#include "server/mcp/object_schema.h"

#include <simdjson.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

namespace idlens::server::mcp {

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

}  // namespace

struct ObjectSchema::Compiled {
  OrderedJson properties;
  bool is_closed = false;  ///< No other property is allowed.
  valijson::Schema schema;
};

ObjectSchema::ObjectSchema(const OrderedJson& schema) {
  auto compiled = std::make_shared<Compiled>();
  compiled->properties = schema.at("properties");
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

  // The context is "<root>", then "[name]" when the fault lies in a property. There, valijson's own words
  // do not say what was expected, and the property's schema does.
  const valijson::ValidationResults::Error& fault = *faults.begin();
  std::string names;
  for (const auto& [name, property] : compiled_->properties.items()) {
    if (fault.context.size() > 1 && fault.context[1] == "[" + name + "]") {
      OrderedJson rule = property;
      for (const char* remark : {"title", "description", "default"}) rule.erase(remark);
      return name + " must match " + to_text(rule) + ".";
    }
    names += (names.empty() ? "" : ", ") + name;
  }
  if (compiled_->is_closed && object.is_object()) {
    for (const auto& item : object.items()) {
      if (compiled_->properties.contains(item.key())) continue;
      return "The argument " + quote_name(item.key()) + " is unknown. The known arguments are: " + names +
             ".";
    }
  }
  constexpr std::size_t kMaxDescription = 200;
  return fault.description.substr(0, kMaxDescription) + " The properties are: " + names + ".";
}

}  // namespace idlens::server::mcp
