// The tools and the resource that need no image.
#include "server/scan/result_schema.h"
#include "server/tools/summary.h"
#include "server/tools/tools.h"

namespace idlens::server {
namespace {

constexpr int kDefaultListLength = 20;
/// A cache does not hear of a deletion, so this is also how long it may show a deleted scan.
constexpr std::chrono::seconds kLongestScanTtl{60};

OrderedJson scan_id_schema() {
  return closed_object(R"({"scan_id": {"type": "string", "description": "From scan_document"}})",
                       {"scan_id"});
}

const std::string& scan_id_of(const mcp::Call& call) {
  return call.arguments["scan_id"].get_ref<const std::string&>();
}

/// The top level alone. In full, the schema would be most of tools/list three times over.
OrderedJson result_outline() {
  const OrderedJson full = result_schema();
  OrderedJson outline{{"type", "object"}, {"description", "The same as scan_document gives"}};
  for (const auto& [name, property] : full["properties"].items())
    outline["properties"][name] = {{"type", property["type"]}};
  return outline;
}

mcp::ToolOutcome plain(const Outcome<OrderedJson>& outcome) {
  if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;
  return mcp::ToolResult{"", to_text(std::get<OrderedJson>(outcome))};
}

}  // namespace

mcp::Tool get_scan_tool(ScanService& service) {
  return {
      .name = "get_scan",
      .title = "Get a stored scan",
      .description = "Returns the result of an earlier scan, as it was then, until it expires or is deleted.",
      .annotations = read_only(),
      .input_schema = scan_id_schema(),
      .output_schema = result_outline(),
      .handler = [&service](const mcp::Call& call) {
        return summarised_text(service.get(scan_id_of(call)));
      }};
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
          .output_schema = closed_object(R"({"id": {"type": "string"}, "deleted": {"type": "boolean"}})",
                                         {"id", "deleted"}),
          .handler = [&service](const mcp::Call& call) -> mcp::ToolOutcome {
            if (const auto failure = service.erase(scan_id_of(call))) return *failure;
            return mcp::ToolResult{"The scan was deleted.",
                                   to_text({{"id", scan_id_of(call)}, {"deleted", true}})};
          }};
}

mcp::Tool list_scans_tool(ScanService& service) {
  OrderedJson input = closed_object(R"({
    "limit": {"type": "integer", "minimum": 1, "maximum": 100},
    "cursor": {"type": "string", "maxLength": 256, "description": "The last page's next_cursor"}
  })");
  input["properties"]["limit"]["default"] = kDefaultListLength;
  return {
      .name = "list_scans",
      .title = "List stored scans",
      .description = "Lists stored scans, the latest first, with no document data. Give an id to get_scan.",
      .annotations = read_only(),
      .input_schema = std::move(input),
      .output_schema = closed_object(R"({
            "scans": {"type": "array", "items": {"type": "object", "properties": {
              "id": {"type": "string"},
              "status": {"type": "string"},
              "duration_ms": {"type": "number"},
              "reference": {"type": ["string", "null"]},
              "created_at": {"type": "string"},
              "expires_at": {"type": "string"}
            }}},
            "next_cursor": {"type": ["string", "null"]}
          })",
                                     {"scans", "next_cursor"}),
      .handler = [&service](const mcp::Call& call) {
        return plain(service.list(call.arguments.value("cursor", ""),
                                  call.arguments.value("limit", kDefaultListLength)));
      }};
}

mcp::Tool check_balance_tool(ScanService& service) {
  return {.name = "check_balance",
          .title = "Check usage",
          .description = "Counts this month's scans. quota and remaining are null when there is no limit.",
          .annotations = read_only(),
          .input_schema = closed_object("{}"),
          .output_schema = closed_object(R"({
            "period": {"type": "object", "properties": {"start": {"type": "string"}, "end": {"type": "string"}}},
            "scans": {"type": "object", "properties": {"total": {"type": "integer"}, "by_status": {"type": "object"}}},
            "quota": {"type": ["integer", "null"]},
            "remaining": {"type": ["integer", "null"]}
          })",
                                         {"period", "scans", "quota", "remaining"}),
          .handler = [&service](const mcp::Call&) { return plain(service.usage()); }};
}

mcp::Tool parse_mrz_tool(ScanService& service) {
  return {.name = "parse_mrz",
          .title = "Parse MRZ text",
          .description =
              "Parses and checks a machine readable zone that you have as text. Stores nothing. For a "
              "photo, use scan_document and do not transcribe it.",
          .annotations = read_only(),
          .input_schema = closed_object(
              R"({"text": {"type": "string", "description": "The lines full of <<<"}})", {"text"}),
          .output_schema = result_outline(),
          .handler = [&service](const mcp::Call& call) {
            return summarised(service.parse(call.arguments["text"].get_ref<const std::string&>()));
          }};
}

mcp::ResourceTemplate scan_template(ScanService& service) {
  return {.info = {"idlens://scans/{scan_id}", "scan", "A stored scan",
                   "The result of a scan, until it expires or is deleted", "application/json"},
          .read = [&service](std::string_view id) -> Outcome<mcp::ResourceContent> {
            const Outcome<std::string> scan = service.get(id);
            if (const auto* failure = std::get_if<Failure>(&scan)) return *failure;
            const Outcome<std::chrono::seconds> left = service.time_left(id);
            if (const auto* failure = std::get_if<Failure>(&left)) return *failure;
            return mcp::ResourceContent{
                std::get<std::string>(scan),
                {.ttl = std::min(std::get<0>(left), kLongestScanTtl), .is_public = false}};
          },
          .is_gone =
              [&service](std::string_view id) {
                const Outcome<std::chrono::seconds> left = service.time_left(id);
                const auto* failure = std::get_if<Failure>(&left);
                return failure != nullptr && failure->code == Failure::Code::kNotFound;
              }};
}

}  // namespace idlens::server
