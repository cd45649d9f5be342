// The JSON Schemas of what MCP and REST both answer with.
#pragma once

#include "server/json.h"

namespace idlens::server {

inline constexpr int kDefaultListLength = 20;

OrderedJson result_schema();
/// Its top level alone. In full, the schema would be most of tools/list three times over.
OrderedJson result_outline();
OrderedJson usage_schema();
OrderedJson list_schema();
/// `limit` and `cursor`, by name.
OrderedJson list_parameter_schemas();

}  // namespace idlens::server
