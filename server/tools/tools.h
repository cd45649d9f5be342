// idlens's MCP tools. What they are given by reference must outlive them.
#pragma once

#include <chrono>
#include <vector>

#include "server/mcp/tool.h"
#include "server/scan/image_roots.h"
#include "server/scan/scan_service.h"

namespace idlens::server {

mcp::Tool scan_document_tool(ScanService& service, const ImageRoots& roots, std::chrono::hours max_retain);
mcp::Tool get_scan_tool(ScanService& service);
mcp::Tool delete_scan_tool(ScanService& service);

/// In the order that clients see them.
inline std::vector<mcp::Tool> all_tools(ScanService& service, const ImageRoots& roots,
                                        std::chrono::hours max_retain) {
  return {scan_document_tool(service, roots, max_retain), get_scan_tool(service), delete_scan_tool(service)};
}

}  // namespace idlens::server
