#include "server/mcp/dispatcher.h"

#include <typeinfo>

#include "server/telemetry/log.h"

namespace idlens::server::mcp {
namespace {

constexpr std::size_t kMaxBatch = 32;
constexpr std::size_t kMaxCompletions = 100;

std::optional<std::string> envelope_fault(const Json& message) {
  if (!message.is_object()) {
    return "The message must be one JSON-RPC request object. Only 2025-03-26 has batches, of 1 to " +
           std::to_string(kMaxBatch) + " requests.";
  }
  if (member(message, "jsonrpc") != "2.0") return "jsonrpc must be \"2.0\".";
  if (!member(message, "method").is_string()) return "method must be a string.";
  if (message.contains("id") && !is_valid_id(message["id"]))
    return "id must be a short string or an integer.";
  if (message.contains("params") && !message["params"].is_object()) return "params must be an object.";
  return std::nullopt;
}

Revision revision_of(const Json& message, const Transport& transport) {
  if (member(member(message, "params"), "_meta").contains(kVersionKey)) return Revision::kModern;
  if (transport.headers != nullptr) {
    const std::optional<std::string>& named = transport.headers->protocol_version;
    return named ? legacy_revision(*named).value_or(Revision::kModern) : Revision::kMarch2025;
  }
  const std::lock_guard lock(transport.session->mutex);
  const Json& method = member(message, "method");
  const bool may_come_first = method == "initialize" || method == "ping";
  return transport.session->revision.value_or(may_come_first ? Revision::kNovember2025 : Revision::kModern);
}

/// Over HTTP, what a legacy client declared in `initialize` is lost.
Json capabilities_of(const Json& meta, Revision revision, Session* session) {
  if (revision == Revision::kModern) return member(meta, kCapabilitiesKey);
  if (session == nullptr) return nullptr;
  const std::lock_guard lock(session->mutex);
  return session->capabilities;
}

std::optional<RpcError> check_modern(const Json& message, const Json& meta, const MirroredHeaders* headers) {
  const bool has_version = is_short_string(member(meta, kVersionKey));
  if (!has_version || !member(meta, kCapabilitiesKey).is_object()) {
    return RpcError{ErrorCode::kInvalidParams, 400,
                    std::string("params._meta needs ") + (has_version ? kCapabilitiesKey : kVersionKey) +
                        ". A client of 2025-03-26, 2025-06-18 or 2025-11-25 starts with initialize instead."};
  }
  if (auto error = headers != nullptr ? check_headers(*headers, message) : std::nullopt) return error;
  if (meta[kVersionKey] == name_of(Revision::kModern)) return std::nullopt;
  return RpcError{
      ErrorCode::kUnsupportedVersion,
      400,
      "Unsupported protocol version.",
      {{"supported", OrderedJson::array({name_of(Revision::kModern)})}, {"requested", meta[kVersionKey]}}};
}

/// Text from a request never reaches the log, so the method is named only once it has been run.
void describe_outcome(const std::string& method, const MethodOutcome& outcome, bool is_cancelled) {
  if (const auto* error = std::get_if<RpcError>(&outcome)) {
    describe_request({{"rpc_error", static_cast<std::int64_t>(error->code)}});
  } else {
    describe_request({{"rpc_method", method}});
  }
  if (is_cancelled) describe_request({{"outcome", "cancelled"}});
}

OrderedJson server_capabilities(bool can_subscribe) {
  const OrderedJson plain = OrderedJson::object();
  return {{"tools", plain},
          {"resources", can_subscribe ? OrderedJson{{"subscribe", true}} : plain},
          {"prompts", plain},
          {"completions", plain}};
}

}  // namespace

Reply error_reply(const Json& id, const RpcError& error) {
  OrderedJson body{{"jsonrpc", "2.0"}};
  if (is_valid_id(id)) body["id"] = id;
  body["error"] = {{"code", error.code}, {"message", error.message}};
  if (!error.data.is_null()) body["error"]["data"] = error.data;
  return {error.http_status, to_text(body), error.retry_after};
}

Dispatcher::Dispatcher(Application application, RequestStateSealer sealer)
    : info_{{"name", application.name}, {"version", application.version}},
      instructions_(std::move(application.instructions)),
      tools_(std::move(application.tools), application.page_size),
      resources_(std::move(application.resources), std::move(application.resource_templates),
                 application.page_size),
      prompts_(std::move(application.prompts), application.page_size),
      sealer_(std::move(sealer)) {}

Reply Dispatcher::handle(const Outcome<Json>& message, const Transport& transport) const {
  if (const auto* failure = std::get_if<Failure>(&message)) {
    return error_reply(nullptr, {ErrorCode::kParseError, 400, failure->message});
  }
  const auto& json = std::get<Json>(message);
  const bool is_batch = json.is_array() && !json.empty() && json.size() <= kMaxBatch &&
                        std::all_of(json.begin(), json.end(), [&](const Json& each) {
                          return revision_of(each, transport) == Revision::kMarch2025;
                        });
  return is_batch ? handle_batch(json, transport) : handle_one(json, transport);
}

std::vector<std::string> Dispatcher::take_news(Session& session, const Caller& caller) const {
  const std::lock_guard lock(session.mutex);
  return resources_.take_news(session.watched, caller);
}

Reply Dispatcher::handle_batch(const Json& batch, const Transport& transport) const {
  std::string bodies;
  for (const Json& message : batch) {
    const Reply reply = handle_one(message, transport);
    if (!reply.body.empty()) bodies += (bodies.empty() ? "[" : ",") + reply.body;
  }
  return bodies.empty() ? Reply{202, ""} : Reply{200, bodies + "]"};
}

Reply Dispatcher::handle_one(const Json& message, const Transport& transport) const {
  const Json& id = member(message, "id");
  if (const auto fault = envelope_fault(message))
    return error_reply(id, {ErrorCode::kInvalidRequest, 400, *fault});
  if (id.is_null()) return {202, ""};

  const Json& params = member(message, "params");
  const Json& meta = member(params, "_meta");
  if (const Json& trace = member(meta, "traceparent"); trace.is_string())
    adopt_traceparent(trace.get_ref<const std::string&>());
  try {
    const auto& method = message["method"].get_ref<const std::string&>();
    const Revision revision = revision_of(message, transport);
    const Json capabilities = capabilities_of(meta, revision, transport.session);
    const Request request{revision, id, params, capabilities, transport.channel, transport.caller};
    const bool is_modern = revision == Revision::kModern;
    const std::optional<RpcError> refusal =
        is_modern ? check_modern(message, meta, transport.headers) : std::nullopt;
    MethodOutcome outcome = refusal ? *refusal : run(method, request, transport.session);

    // Only these take long enough to be cancelled, and asking costs a system call.
    const bool is_cancelled =
        (method == "tools/call" || method == "subscriptions/listen") && request.is_cancelled();
    describe_outcome(method, outcome, is_cancelled);
    if (is_cancelled) return {202, ""};
    if (auto* result = std::get_if<Result>(&outcome)) return result_reply(request, std::move(*result));
    auto& error = std::get<RpcError>(outcome);
    // A legacy client takes any other status for a fault of the transport, which only a call to wait is.
    if (!is_modern && error.retry_after.count() == 0) error.http_status = 200;
    return error_reply(id, error);
  } catch (const std::exception& error) {
    // The type alone: a library's message may quote the data that it failed on.
    log_error("fault", std::string("A request failed with ") + typeid(error).name());
    return error_reply(id, {ErrorCode::kInternalError, 500, "The server failed on this request."});
  }
}

Reply Dispatcher::result_reply(const Request& request, Result result) const {
  if (request.revision == Revision::kModern) {
    OrderedJson common{{"resultType", result.needs_input ? "input_required" : "complete"}};
    if (result.caching) {
      common["ttlMs"] = result.caching->ttl.count();
      common["cacheScope"] = result.caching->is_public ? "public" : "private";
    }
    result.meta[kServerInfoKey] = info_;
    common["_meta"] = std::move(result.meta);
    // Two objects become one: the first loses its closing brace, and the second its opening one.
    result.json.pop_back();
    if (result.json.size() > 1) result.json += ',';
    result.json.append(to_text(common), 1);
  }
  return {200, R"({"jsonrpc":"2.0","id":)" + request.id.dump() + R"(,"result":)" + result.json + "}"};
}

MethodOutcome Dispatcher::run(const std::string& method, const Request& request, Session* session) const {
  if (method == "tools/call") return tools_.call(request, sealer_);
  if (method == "tools/list") return tools_.list(request);
  if (method == "resources/list") return resources_.list(request);
  if (method == "resources/templates/list") return resources_.list_templates(request);
  if (method == "resources/read") return resources_.read(request);
  if (method == "prompts/list") return prompts_.list(request);
  if (method == "prompts/get") return prompts_.get(request, sealer_);
  if (method == "completion/complete") return complete(request);

  if (request.revision == Revision::kModern) {
    if (method == "subscriptions/listen") return resources_.listen(request);
    if (method == "server/discover") {
      return Result{to_text({{"supportedVersions", OrderedJson::array({name_of(Revision::kModern)})},
                             {"capabilities", server_capabilities(true)},
                             {"instructions", instructions_}}),
                    kListCaching};
    }
  } else if (method == "initialize") {
    return initialize(request, session);
  } else if (method == "ping") {
    return Result{"{}"};
  } else if (session != nullptr && (method == "resources/subscribe" || method == "resources/unsubscribe")) {
    const std::lock_guard lock(session->mutex);
    if (method == "resources/subscribe") return resources_.subscribe(request, session->watched);
    std::erase_if(session->watched,
                  [&](const std::string& uri) { return member(request.params, "uri") == uri; });
    return Result{"{}"};
  }
  return RpcError{ErrorCode::kMethodNotFound, 404,
                  std::string("This server has no such method in MCP ") + name_of(request.revision) + "."};
}

MethodOutcome Dispatcher::initialize(const Request& request, Session* session) const {
  const Revision agreed =
      legacy_revision(member(request.params, "protocolVersion")).value_or(Revision::kNovember2025);
  if (session != nullptr) {
    const std::lock_guard lock(session->mutex);
    session->revision = agreed;
    session->capabilities = member(request.params, "capabilities");
  }
  return Result{to_text({{"protocolVersion", name_of(agreed)},
                         {"capabilities", server_capabilities(session != nullptr)},
                         {"serverInfo", info_},
                         {"instructions", instructions_}})};
}

MethodOutcome Dispatcher::complete(const Request& request) const {
  const Json& reference = member(request.params, "ref");
  const Json& argument = member(request.params, "argument");
  const Json& typed = member(argument, "value");
  if (!member(argument, "name").is_string() || !typed.is_string()) {
    return invalid_params("params.argument needs a name and a value, both strings.");
  }
  const Json& type = member(reference, "type");
  auto values = type == "ref/prompt"     ? prompts_.suggestions(member(reference, "name"), argument["name"])
                : type == "ref/resource" ? resources_.suggestions(member(reference, "uri"))
                                         : std::nullopt;
  if (!values) return invalid_params("params.ref names no prompt and no resource template.");
  std::erase_if(*values, [&](const std::string& value) {
    return !value.starts_with(typed.get_ref<const std::string&>());
  });
  const std::size_t total = values->size();
  values->resize(std::min(total, kMaxCompletions));
  return Result{to_text(
      {{"completion", {{"values", *values}, {"total", total}, {"hasMore", total > values->size()}}}})};
}

}  // namespace idlens::server::mcp
