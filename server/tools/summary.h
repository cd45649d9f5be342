#pragma once

#include "server/mcp/tool.h"

namespace idlens::server {

/// Puts a line ahead of a scan's result that tells a model how far to trust it and what to do next.
mcp::ToolOutcome summarised(Outcome<OrderedJson> outcome);

}  // namespace idlens::server
