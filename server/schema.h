// The pieces that our JSON Schemas are built from.
#pragma once

#include <initializer_list>
#include <nlohmann/json.hpp>

#include "server/json.h"

namespace idlens::server::schema {

inline OrderedJson of_type(const char* type) { return {{"type", type}}; }

inline OrderedJson one_of(std::initializer_list<const char*> words) {
  return {{"type", "string"}, {"enum", words}};
}

inline OrderedJson list_of(const OrderedJson& item) { return {{"type", "array"}, {"items", item}}; }

inline OrderedJson or_null(OrderedJson schema) {
  schema["type"] = OrderedJson::array({schema["type"], "null"});
  if (schema.contains("enum")) schema["enum"].push_back(nullptr);
  return schema;
}

inline OrderedJson described(OrderedJson schema, const std::string& description) {
  schema["description"] = description;
  return schema;
}

/// An object that always has all these properties, and in a later version perhaps more.
inline OrderedJson record(const OrderedJson& properties) {
  OrderedJson required = OrderedJson::array();
  for (const auto& property : properties.items()) required.push_back(property.key());
  return {{"type", "object"}, {"properties", properties}, {"required", required}};
}

/// An object with no other properties than these.
inline OrderedJson closed(const OrderedJson& properties = OrderedJson::object(),
                          std::initializer_list<const char*> required = {}) {
  OrderedJson schema{{"type", "object"}, {"properties", properties}};
  for (const char* name : required) schema["required"].push_back(name);
  schema["additionalProperties"] = false;
  return schema;
}

}  // namespace idlens::server::schema
