// The JSON Schemas of what MCP and REST both answer with.
#pragma once

#include "server/json.h"

namespace idlens::server {

inline constexpr int kDefaultListLength = 20;

/// Of an object that always has all these properties.
OrderedJson record_schema(const OrderedJson& properties);

OrderedJson result_schema();
OrderedJson usage_schema();
OrderedJson list_schema();
/// `limit` and `cursor`, by name.
OrderedJson list_parameter_schemas();

}  // namespace idlens::server
