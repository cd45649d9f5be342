#pragma once

#include "server/json.h"

namespace idlens::server {

/// The JSON Schema of what result.h builds.
OrderedJson result_schema();

}  // namespace idlens::server
