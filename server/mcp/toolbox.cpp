#include "server/mcp/toolbox.h"

#include <fmt/format.h>

#include <algorithm>

#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

namespace idlens::server::mcp {
namespace {

bool has_structured_output(const Request& request) { return request.revision >= Revision::kJune2025; }

OrderedJson entry_of(const Tool& tool, bool with_output) {
  OrderedJson entry{{"name", tool.name},
                    {"title", tool.title},
                    {"description", tool.description},
                    {"inputSchema", tool.input_schema}};
  if (with_output && !tool.output_schema.is_null()) entry["outputSchema"] = tool.output_schema;
  if (!tool.annotations.is_null()) entry["annotations"] = tool.annotations;
  return entry;
}

/// The block that repeats the data. JSON on one line has only two characters to escape, and the library's
/// way of doing that would be most of the cost of a call that just fetches something.
std::string data_block(const std::string& data) {
  std::string block = R"({"type":"text","text":")";
  std::size_t end = block.size();
  block.resize(end + 2 * data.size());
  for (const char character : data) {
    if (character == '"' || character == '\\') block[end++] = '\\';
    block[end++] = character;
  }
  block.resize(end);
  return std::move(block) + R"("})";
}

Result complete_result(const ToolResult& result, bool is_structured) {
  std::vector<std::string> content;
  if (!result.summary.empty()) content.push_back(to_text(text_block(result.summary)));
  if (!result.data.empty()) content.push_back(data_block(result.data));
  for (const OrderedJson& block : result.blocks) content.push_back(to_text(block));
  const bool has_data = is_structured && !result.data.empty();
  return {fmt::format(R"({{"content":[{}]{}{},"isError":false}})", fmt::join(content, ","),
                      has_data ? R"(,"structuredContent":)" : "",
                      has_data ? std::string_view(result.data) : "")};
}

/// A model needs more than the cause of a failure: it needs to know what to do next.
RoundOutcome failed_round(Failure failure) {
  const FailureKind& kind = kind_of(failure.code);
  failure.message += fmt::format(" {} (error code: {})", kind.next_step, kind.name);
  if (kind.passes_with_time()) return rpc_error_of(failure);
  // No structuredContent: some clients hold it to the output schema even on an error.
  return Result{to_text({{"content", OrderedJson::array({text_block(failure.message)})}, {"isError", true}})};
}

RoundOutcome end_round(const Tool& tool, ToolOutcome outcome, const Request& request) {
  if (const auto* result = std::get_if<ToolResult>(&outcome)) {
    metrics::count_tool_call(tool.name, "done");
    return complete_result(*result, has_structured_output(request));
  }
  if (auto* need = std::get_if<NeedInput>(&outcome)) {
    metrics::count_tool_call(tool.name, "input_required");
    return std::move(*need);
  }
  if (auto* error = std::get_if<RpcError>(&outcome)) {
    metrics::count_tool_call(tool.name, code_name(Failure::Code::kInvalidRequest));
    return std::move(*error);
  }
  auto& failure = std::get<Failure>(outcome);
  metrics::count_tool_call(tool.name, code_name(failure.code));
  describe_request({{"error", code_name(failure.code)}});
  return failed_round(std::move(failure));
}

}  // namespace

Toolbox::Toolbox(std::vector<Tool> tools, std::size_t page_size) : tools_(std::move(tools)) {
  std::array<std::vector<const Tool*>, 2> offered;
  for (const Tool& tool : tools_) {
    inputs_.emplace_back(tool.input_schema);
    offered[0].push_back(&tool);
    if (tool.is_for_anonymous) offered[1].push_back(&tool);
  }
  for (const int is_anonymous : {0, 1}) {
    for (const int with_output : {0, 1}) {
      listings_[is_anonymous][with_output] =
          Listing("tools", offered[is_anonymous], page_size,
                  [&](const Tool* tool) { return entry_of(*tool, with_output != 0); });
    }
  }
}

MethodOutcome Toolbox::list(const Request& request) const {
  return listings_[request.caller.is_anonymous() ? 1 : 0][has_structured_output(request) ? 1 : 0].page(
      request.params);
}

MethodOutcome Toolbox::call(const Request& request, const RequestStateSealer& sealer) const {
  const Json& name = member(request.params, "name");
  const auto tool =
      std::find_if(tools_.begin(), tools_.end(), [&](const Tool& each) { return name == each.name; });
  if (tool == tools_.end() || (request.caller.is_anonymous() && !tool->is_for_anonymous))
    return invalid_params("Unknown tool. tools/list gives the names.");

  const Json& arguments = arguments_of(request);
  if (!arguments.is_object()) return invalid_params("params.arguments must be an object.");
  describe_request({{"tool", tool->name}});
  const std::optional<std::string> fault = inputs_[tool - tools_.begin()].find_fault(arguments);
  return run_rounds(request, arguments, "tools/call\n" + tool->name, sealer, [&](const Call& call) {
    return end_round(*tool, fault ? Failure{Failure::Code::kInvalidRequest, *fault} : tool->handler(call),
                     request);
  });
}

}  // namespace idlens::server::mcp
