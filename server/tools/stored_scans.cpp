// get_scan and delete_scan.
#include "server/scan/result_schema.h"
#include "server/tools/summary.h"
#include "server/tools/tools.h"

namespace idlens::server {
namespace {

OrderedJson scan_id_schema() {
  return OrderedJson::parse(R"({
    "type": "object",
    "properties": {"scan_id": {"type": "string", "description": "The scan_id that scan_document returned"}},
    "required": ["scan_id"],
    "additionalProperties": false
  })");
}

const std::string& scan_id_of(const mcp::ToolCall& call) {
  return call.arguments["scan_id"].get_ref<const std::string&>();
}

}  // namespace

mcp::Tool get_scan_tool(ScanService& service) {
  return {
      .name = "get_scan",
      .title = "Get a stored scan",
      .description = "Returns the result of an earlier scan, as it was then, until it expires or is deleted.",
      .annotations = {{"readOnlyHint", true}, {"openWorldHint", false}},
      .input_schema = scan_id_schema(),
      .output_schema = result_schema(),
      .form = std::nullopt,
      .handler = [&service](const mcp::ToolCall& call) { return summarised(service.get(scan_id_of(call))); }};
}

mcp::Tool delete_scan_tool(ScanService& service) {
  return {.name = "delete_scan",
          .title = "Delete a stored scan",
          .description = "Erases a stored scan for good.",
          .annotations = {{"readOnlyHint", false},
                          {"destructiveHint", true},
                          {"idempotentHint", true},
                          {"openWorldHint", false}},
          .input_schema = scan_id_schema(),
          .output_schema = OrderedJson::parse(R"({
            "type": "object",
            "properties": {"id": {"type": "string"}, "deleted": {"type": "boolean"}},
            "required": ["id", "deleted"]
          })"),
          .form = std::nullopt,
          .handler = [&service](const mcp::ToolCall& call) -> mcp::ToolOutcome {
            if (const auto failure = service.erase(scan_id_of(call))) return *failure;
            return mcp::ToolResult{"The scan was deleted.", {{"id", scan_id_of(call)}, {"deleted", true}}};
          }};
}

}  // namespace idlens::server
