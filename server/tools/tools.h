// idlens's MCP tools, resources and prompts.
#pragma once

#include <functional>
#include <string>

#include "server/mcp/dispatcher.h"
#include "server/schema.h"
#include "server/service/service.h"

namespace idlens::server {

/// What the tools work with. It must outlive them.
struct ToolContext {
  Service& service;
  /// The URL, with no path, at which a caller reaches uploads and the capture page.
  std::function<Outcome<std::string>(const Caller&)> site = [](const Caller& caller) { return caller.site; };
};

mcp::Tool scan_document_tool(const ToolContext& context);
mcp::Tool create_upload_tool(const ToolContext& context);

mcp::Tool get_scan_tool(Service& service);
mcp::Tool delete_scan_tool(Service& service);
mcp::Tool list_scans_tool(Service& service);
mcp::Tool check_balance_tool(Service& service);
mcp::Tool parse_mrz_tool();
mcp::ResourceTemplate scan_template(Service& service);

mcp::Tool search_docs_tool();
std::vector<mcp::Resource> manual_resources();
mcp::ResourceTemplate manual_template();

std::vector<mcp::Prompt> all_prompts();

mcp::Application mcp_application(const ToolContext& context);

/// For a tool that reads, and reaches nothing outside the server.
inline OrderedJson read_only() { return {{"readOnlyHint", true}, {"openWorldHint", false}}; }

/// For a tool that adds to the store each time, and destroys nothing.
inline OrderedJson adds_only(bool reaches_outside) {
  return {{"readOnlyHint", false},
          {"destructiveHint", false},
          {"idempotentHint", false},
          {"openWorldHint", reaches_outside}};
}

}  // namespace idlens::server
