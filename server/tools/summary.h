#pragma once

#include "server/mcp/tool.h"
#include "server/scan/scan_image.h"

namespace idlens::server {

/// Puts a line ahead of a scan's result that tells a model how far to trust it and what to do next. The
/// images that `request` asked for move from the result to blocks of their own.
mcp::ToolOutcome summarised(Outcome<OrderedJson> outcome, const ScanRequest& request = {},
                            bool has_back = false);

/// The same for a stored result, which has no images.
mcp::ToolOutcome summarised_text(std::string text);

}  // namespace idlens::server
