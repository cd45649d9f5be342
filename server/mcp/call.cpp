#include "server/mcp/call.h"

namespace idlens::server::mcp {
namespace {

constexpr const char* kElicit = "elicitation/create";

bool has_mode(const Json& capabilities, const std::string& mode) {
  const Json& elicitation = member(capabilities, "elicitation");
  return member(elicitation, mode.c_str()).is_object() ||
         (mode == "form" && elicitation.is_object() && elicitation.empty());
}

/// The capabilities that the requests need and the client lacks. Null when there are none.
OrderedJson missing_capabilities(const OrderedJson& requests, const Json& capabilities) {
  OrderedJson missing;
  for (const OrderedJson& request : requests) {
    const std::string method = request["method"];
    const std::string family = method.substr(0, method.find('/'));
    if (method == kElicit) {
      const std::string mode = request["params"]["mode"];
      if (!has_mode(capabilities, mode)) missing[family][mode] = OrderedJson::object();
    } else if (!member(capabilities, family.c_str()).is_object()) {
      missing[family] = OrderedJson::object();
    }
  }
  return missing;
}

std::optional<Answer::Action> action_of(const Json& response) {
  if (response.is_null()) return Answer::Action::kUnanswered;
  const Json& action = member(response, "action");
  if (action == "accept") return Answer::Action::kAccept;
  if (action == "decline") return Answer::Action::kDecline;
  if (action == "cancel") return Answer::Action::kCancel;
  return std::nullopt;
}

/// A client that fails to answer has cancelled.
Json ask_directly(const Request& request, OrderedJson questions) {
  Json responses = Json::object();
  for (const auto& [name, question] : questions.items()) {
    if (question["params"].contains("url")) question["params"]["elicitationId"] = storage::random_id();
    Json response = request.channel.ask(question);
    responses[name] = response.is_object() ? std::move(response) : Json{{"action", "cancel"}};
  }
  return responses;
}

std::optional<RpcError> resume(Call& call, const Json& params, const std::string& scope,
                               const RequestStateSealer& sealer) {
  call.responses = member(params, "inputResponses");
  if (!call.responses.is_null() && !call.responses.is_object()) {
    return invalid_params("inputResponses must be an object.");
  }
  const Json& token = member(params, "requestState");
  if (token.is_null()) return std::nullopt;
  if (!token.is_string()) return invalid_params("requestState must be a string.");
  Outcome<Json> state = sealer.open(token.get_ref<const std::string&>(), scope, call.arguments);
  if (const auto* failure = std::get_if<Failure>(&state)) return invalid_params(failure->message);
  call.state = std::get<Json>(std::move(state));
  return std::nullopt;
}

}  // namespace

OrderedJson form_request(const std::string& message, const OrderedJson& schema) {
  return {{"method", kElicit},
          {"params", {{"mode", "form"}, {"message", message}, {"requestedSchema", schema}}}};
}

OrderedJson url_request(const std::string& message, const std::string& url) {
  return {{"method", kElicit}, {"params", {{"mode", "url"}, {"message", message}, {"url", url}}}};
}

bool Call::can_show_form() const {
  return request_.revision >= Revision::kJune2025 && has_mode(capabilities(), "form");
}

bool Call::can_open_url() const {
  return request_.revision >= Revision::kNovember2025 && has_mode(capabilities(), "url");
}

std::variant<Answer, RpcError> Call::answer(const char* name, const ObjectSchema& form) const {
  const Json& response = member(responses, name);
  const std::optional<Answer::Action> action = action_of(response);
  if (!action) return invalid_params("Invalid inputResponses: action must be accept, decline or cancel.");
  Json content = member(response, "content");
  if (content.is_null() || action != Answer::Action::kAccept) content = Json::object();
  if (const auto fault = form.find_fault(content)) return invalid_params("Invalid inputResponses: " + *fault);
  return Answer{*action, std::move(content)};
}

void Call::report_progress(int done, int total, std::string_view message) const {
  const Json& token = member(member(request_.params, "_meta"), "progressToken");
  if (!is_valid_id(token) || done <= reported_ || is_cancelled()) return;
  reported_ = done;
  request_.channel.send(
      notification("notifications/progress",
                   {{"progressToken", token}, {"progress", done}, {"total", total}, {"message", message}}));
}

bool Call::wait(std::chrono::milliseconds time) const { return request_.wait(time) == Channel::State::kOpen; }

MethodOutcome run_rounds(const Request& request, const Json& arguments, const std::string& target,
                         const RequestStateSealer& sealer,
                         const std::function<RoundOutcome(const Call&)>& round) {
  const bool is_modern = request.revision == Revision::kModern;
  const std::string scope = target + '\n' + request.caller.owner;
  Call call(request, arguments);
  if (auto error = is_modern ? resume(call, request.params, scope, sealer) : std::nullopt) return *error;
  for (;;) {
    RoundOutcome outcome = round(call);
    if (auto* result = std::get_if<Result>(&outcome)) return std::move(*result);
    if (auto* error = std::get_if<RpcError>(&outcome)) return std::move(*error);

    auto& need = std::get<NeedInput>(outcome);
    const OrderedJson missing = missing_capabilities(need.requests, request.capabilities);
    if (!missing.is_null()) {
      return RpcError{ErrorCode::kMissingCapability,
                      400,
                      "This call needs a capability that the client did not declare.",
                      {{"requiredCapabilities", missing}}};
    }
    if (is_modern) {
      OrderedJson result{{"requestState", sealer.seal(need.state, scope, arguments)}};
      if (!need.requests.empty()) result["inputRequests"] = std::move(need.requests);
      return Result{.json = to_text(result), .needs_input = true};
    }
    call.responses = ask_directly(request, std::move(need.requests));
    call.state = std::move(need.state);
  }
}

const Json& arguments_of(const Request& request) {
  static const Json none = Json::object();
  const Json& arguments = member(request.params, "arguments");
  return arguments.is_null() ? none : arguments;
}

}  // namespace idlens::server::mcp
