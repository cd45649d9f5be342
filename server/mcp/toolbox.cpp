#include "server/mcp/toolbox.h"

#include <algorithm>

namespace idlens::server::mcp {
namespace {

RpcError invalid_params(std::string message) { return {ErrorCode::kInvalidParams, 200, std::move(message)}; }

OrderedJson text_block(const std::string& text) { return {{"type", "text"}, {"text", text}}; }

/// No structuredContent: some clients hold it to the output schema even on an error.
OrderedJson error_result(const std::string& message) {
  return {{"resultType", "complete"}, {"content", {text_block(message)}}, {"isError", true}};
}

OrderedJson complete_result(ToolResult result) {
  OrderedJson content{text_block(result.summary), text_block(to_text(result.data))};
  for (ImageBlock& image : result.images) {
    content.push_back({{"type", "image"}, {"data", std::move(image.base64)}, {"mimeType", image.mime_type}});
  }
  return {{"resultType", "complete"},
          {"content", std::move(content)},
          {"structuredContent", std::move(result.data)},
          {"isError", false}};
}

bool client_shows_forms(const Json& params) {
  const Json& elicitation = member(member(member(params, "_meta"), kCapabilitiesKey), "elicitation");
  return elicitation.is_object() && (elicitation.empty() || member(elicitation, "form").is_object());
}

std::optional<FormAnswer::Action> action_of(const Json& response) {
  if (response.is_null()) return FormAnswer::Action::kUnanswered;
  const Json& action = member(response, "action");
  if (action == "accept") return FormAnswer::Action::kAccept;
  if (action == "decline") return FormAnswer::Action::kDecline;
  if (action == "cancel") return FormAnswer::Action::kCancel;
  return std::nullopt;
}

/// A missing field is no protocol error: the tool asks again.
std::optional<ObjectSchema> answer_schema(const std::optional<Form>& form) {
  if (!form) return std::nullopt;
  OrderedJson schema = form->schema;
  schema.erase("required");
  return ObjectSchema(schema);
}

}  // namespace

Toolbox::Toolbox(std::vector<Tool> tools, RequestStateSealer sealer) : sealer_(std::move(sealer)) {
  for (Tool& tool : tools) {
    listing_.push_back({{"name", tool.name},
                        {"title", tool.title},
                        {"description", tool.description},
                        {"inputSchema", tool.input_schema},
                        {"outputSchema", tool.output_schema},
                        {"annotations", tool.annotations}});
    ObjectSchema input(tool.input_schema);
    std::optional<ObjectSchema> form = answer_schema(tool.form);
    entries_.push_back({std::move(tool), std::move(input), std::move(form)});
  }
}

MethodOutcome Toolbox::call(const Json& params) const {
  const Json& name = member(params, "name");
  const auto entry = std::find_if(entries_.begin(), entries_.end(),
                                  [&](const Entry& each) { return name == each.tool.name; });
  if (entry == entries_.end()) return invalid_params("Unknown tool. tools/list gives the names.");

  const Json no_arguments = Json::object();
  const Json& arguments = params.contains("arguments") ? params["arguments"] : no_arguments;
  if (!arguments.is_object()) return invalid_params("params.arguments must be an object.");
  if (const auto fault = entry->input.find_fault(arguments))
    return error_result("Invalid arguments: " + *fault);

  ToolCall request{arguments, entry->form && client_shows_forms(params), std::nullopt};
  if (!member(params, "requestState").is_null()) {
    Outcome<FormAnswer> answer = read_answer(*entry, params, arguments);
    if (const auto* failure = std::get_if<Failure>(&answer)) return invalid_params(failure->message);
    request.answer = std::get<FormAnswer>(std::move(answer));
  }

  ToolOutcome outcome = entry->tool.handler(request);
  if (auto* result = std::get_if<ToolResult>(&outcome)) return complete_result(std::move(*result));
  if (const auto* ask = std::get_if<AskUser>(&outcome)) return input_required(entry->tool, *ask, arguments);
  const auto& failure = std::get<Failure>(outcome);
  if (failure.code == Failure::Code::kBusy) return RpcError{ErrorCode::kInternalError, 503, failure.message};
  return error_result(failure.message);
}

Outcome<FormAnswer> Toolbox::read_answer(const Entry& entry, const Json& params,
                                         const Json& arguments) const {
  const auto malformed = [](const std::string& message) {
    return Failure{Failure::Code::kInvalidRequest, message};
  };
  const Json& token = params["requestState"];
  if (!token.is_string()) return malformed("requestState must be a string.");
  if (!entry.form) return malformed("requestState does not belong to this tool.");
  Outcome<Json> state = sealer_.open(token.get_ref<const std::string&>(), entry.tool.name, arguments);
  if (const auto* failure = std::get_if<Failure>(&state)) return *failure;

  const Json& responses = member(params, "inputResponses");
  if (!responses.is_null() && !responses.is_object()) return malformed("inputResponses must be an object.");
  const Json& response = member(responses, entry.tool.form->name.c_str());
  const std::optional<FormAnswer::Action> action = action_of(response);
  if (!action) return malformed("Invalid inputResponses: action must be accept, decline or cancel.");

  Json content = member(response, "content");
  if (content.is_null() || action != FormAnswer::Action::kAccept) content = Json::object();
  if (const auto fault = entry.form->find_fault(content))
    return malformed("Invalid inputResponses: " + *fault);
  return FormAnswer{*action, std::move(content), std::get<Json>(std::move(state))};
}

OrderedJson Toolbox::input_required(const Tool& tool, const AskUser& ask, const Json& arguments) const {
  const Form& form = tool.form.value();
  OrderedJson requests;
  requests[form.name] = {
      {"method", "elicitation/create"},
      {"params", {{"mode", "form"}, {"message", ask.message}, {"requestedSchema", form.schema}}}};
  return {{"resultType", "input_required"},
          {"inputRequests", std::move(requests)},
          {"requestState", sealer_.seal(ask.state, tool.name, arguments)}};
}

}  // namespace idlens::server::mcp
