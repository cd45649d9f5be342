// The tools and the resource for a caller's earlier scans.
#include "server/scan/result_schema.h"
#include "server/tools/summary.h"
#include "server/tools/tools.h"

namespace idlens::server {
namespace {

/// A cache does not hear of a deletion, so this is also how long it may show a deleted scan.
constexpr std::chrono::seconds kLongestScanTtl{60};

OrderedJson scan_id_schema() {
  const OrderedJson id =
      schema::described(schema::of_type("string"),
                        "From scan_document. Give it to the user if they may want the scan in a later chat");
  return schema::closed({{"scan_id", id}}, {"scan_id"});
}

const std::string& scan_id_of(const mcp::Call& call) {
  return call.arguments["scan_id"].get_ref<const std::string&>();
}

mcp::ToolOutcome plain(const Outcome<OrderedJson>& outcome) {
  if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;
  return mcp::ToolResult{"", to_text(std::get<OrderedJson>(outcome))};
}

}  // namespace

mcp::Tool get_scan_tool(Service& service) {
  return {
      .name = "get_scan",
      .title = "Get a stored scan",
      .description = "Returns the result of an earlier scan, as it was then, until it expires or is deleted.",
      .annotations = read_only(),
      .input_schema = scan_id_schema(),
      .output_schema = result_outline(),
      .handler = [&service](const mcp::Call& call) -> mcp::ToolOutcome {
        Outcome<KeptScan> scan = service.scans.get(call.caller(), scan_id_of(call));
        if (const auto* failure = std::get_if<Failure>(&scan)) return *failure;
        return summarised_text(std::move(std::get<KeptScan>(scan).json));
      }};
}

mcp::Tool delete_scan_tool(Service& service) {
  return {.name = "delete_scan",
          .title = "Delete a stored scan",
          .description = "Erases a stored scan for good.",
          .annotations = {{"readOnlyHint", false},
                          {"destructiveHint", true},
                          {"idempotentHint", true},
                          {"openWorldHint", false}},
          .input_schema = scan_id_schema(),
          .output_schema = schema::closed(
              OrderedJson::parse(R"({"id": {"type": "string"}, "deleted": {"type": "boolean"}})"),
              {"id", "deleted"}),
          .handler = [&service](const mcp::Call& call) -> mcp::ToolOutcome {
            if (const auto failure = service.scans.erase(call.caller(), scan_id_of(call))) return *failure;
            return mcp::ToolResult{"The scan was deleted.",
                                   to_text({{"id", scan_id_of(call)}, {"deleted", true}})};
          }};
}

mcp::Tool list_scans_tool(Service& service) {
  return {
      .name = "list_scans",
      .title = "List stored scans",
      .description = "Lists stored scans, the latest first, with no document data. Give an id to get_scan.",
      .annotations = read_only(),
      .input_schema = schema::closed(list_parameter_schemas()),
      .output_schema = list_schema(),
      .handler =
          [&service](const mcp::Call& call) {
            return plain(service.scans.list(call.caller(), call.arguments.value("cursor", ""),
                                            call.arguments.value("limit", kDefaultListLength)));
          },
      // It would hand every id to anyone on the machine.
      .is_for_anonymous = false};
}

mcp::Tool check_balance_tool(Service& service) {
  return {
      .name = "check_balance",
      .title = "Check usage",
      .description = "Counts this month's scans. quota and remaining are null when there is no limit.",
      .annotations = read_only(),
      .input_schema = schema::closed(),
      .output_schema = usage_schema(),
      .handler = [&service](const mcp::Call& call) { return plain(service.allowance.usage(call.caller())); }};
}

mcp::ResourceTemplate scan_template(Service& service) {
  return {.info = {"idlens://scans/{scan_id}", "scan", "A stored scan",
                   "The result of a scan, until it expires or is deleted", "application/json"},
          .read = [&service](std::string_view id, const Caller& caller) -> Outcome<mcp::ResourceContent> {
            Outcome<KeptScan> found = service.scans.get(caller, id);
            if (const auto* failure = std::get_if<Failure>(&found)) return *failure;
            auto& scan = std::get<KeptScan>(found);
            return mcp::ResourceContent{
                std::move(scan.json), {.ttl = std::min(scan.time_left, kLongestScanTtl), .is_public = false}};
          },
          .is_gone = [&service](std::string_view id,
                                const Caller& caller) { return service.scans.is_gone(caller, id); }};
}

}  // namespace idlens::server
