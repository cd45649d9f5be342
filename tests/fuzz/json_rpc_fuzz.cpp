// Text to replies: parse_json and the Dispatcher. Each line of the input is a message. One that opens with
// four cells ended by tabs, the mirrored headers and the caller, comes over HTTP. The rest share a stdio
// session.
#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "server/json_parser.h"
#include "server/mcp/dispatcher.h"
#include "server/telemetry/log.h"
#include "tests/fuzz/fuzz.h"

namespace idlens::fuzz {
namespace {

using namespace server;
using namespace server::mcp;

const OrderedJson& schema() {
  static const auto parsed =
      OrderedJson::parse(R"({"type": "object", "additionalProperties": false, "required": ["text"],
      "properties": {"text": {"type": "string", "maxLength": 40}, "count": {"type": "integer", "minimum": 0}}})");
  return parsed;
}

ToolOutcome echo(const Call& call) {
  REQUIRE(member(call.arguments, "text").is_string() && call.arguments.size() <= 2);
  const Json& count = member(call.arguments, "count");
  REQUIRE(!call.arguments.contains("count") || (count.is_number() && count.get<double>() >= 0));
  call.report_progress(1, 2, "Echoing");
  return ToolResult{"Echoed.", call.arguments.dump()};
}

ToolOutcome ask(const Call& call) {
  const Json state{call.arguments, call.caller().owner};
  if (call.state.is_null()) {
    const OrderedJson request =
        call.can_open_url() ? url_request("Look.", "https://example.com") : form_request("Say.", schema());
    return NeedInput{{{"reply", request}}, state};
  }
  REQUIRE(call.state == state);
  static const ObjectSchema form(schema());
  const auto answer = call.answer("reply", form);
  if (const auto* error = std::get_if<RpcError>(&answer)) return *error;
  return ToolResult{"", std::get<Answer>(answer).content.dump()};
}

Application application() {
  const auto read = [](std::string_view name, const Caller&) -> Outcome<ResourceContent> {
    if (name.size() > 8) return Failure{Failure::Code::kNotFound, "There is no such note."};
    return ResourceContent{std::string(name), kListCaching, name.starts_with('b')};
  };
  const auto is_gone = [](std::string_view name, const Caller&) { return name.ends_with('x'); };
  const auto greet = [](const Call& call) -> PromptOutcome {
    REQUIRE(member(call.arguments, "who").is_string());
    return std::vector{text_block(call.arguments["who"])};
  };
  return {.name = "fuzz",
          .tools = {{.name = "echo", .input_schema = schema(), .handler = echo},
                    {.name = "ask", .input_schema = schema(), .handler = ask}},
          .resources = {{{"note://"}, {"Text.", kListCaching}}},
          .resource_templates = {{{"note://{name}"}, read, is_gone, {"one", "two"}}},
          .prompts = {{.name = "greet", .arguments = {{"who", "", true, {"all"}}}, .handler = greet}},
          .page_size = 1};
}

/// Read by the other JSON library, which also refuses invalid UTF-8.
Json read_sent(const std::string& text) {
  Json sent = Json::parse(text, nullptr, false);
  REQUIRE(!sent.is_discarded() && text.find_first_of("\r\n") == std::string::npos);
  return sent;
}

class CheckingChannel final : public Channel {
 public:
  void send(const std::string& message) override {
    const Json sent = read_sent(message);
    REQUIRE(sent.at("jsonrpc") == "2.0" && sent.at("method").is_string() && !sent.contains("id"));
  }
  State wait(std::chrono::milliseconds /*time*/) override {
    return ++waits_ % 2 == 0 ? State::kClosing : State::kOpen;
  }

 private:
  int waits_ = 0;
};

void check_parsed(const std::string& text, const Outcome<Json>& parsed) {
  if (const auto* failure = std::get_if<Failure>(&parsed)) {
    REQUIRE(failure->message.size() <= 300 && is_plain_text(failure->message));
  } else {
    REQUIRE(std::get<Json>(parsed) == Json::parse(text, nullptr, false));
  }
}

bool is_notification(const Json& message) {
  return member(message, "jsonrpc") == "2.0" && member(message, "method").is_string() &&
         !message.contains("id") && (!message.contains("params") || message["params"].is_object());
}

/// No modern request succeeds with headers that would have told a proxy something else.
void check_mirrored(const Json& message, const MirroredHeaders& headers) {
  REQUIRE(headers.protocol_version == "2026-07-28" && message["method"] == headers.method.value_or(""));
  const std::string name = headers.name.value_or("");
  const Json& params = message["params"];
  if (name.starts_with("=?base64?")) return;
  if (headers.method == "resources/read") REQUIRE(params["uri"] == name);
  if (headers.method == "tools/call" || headers.method == "prompts/get") REQUIRE(params["name"] == name);
}

void check_response(const Json& message, const Json& response, const MirroredHeaders* headers) {
  const Json& id = member(message, "id");
  const bool has_id = id.is_number_integer() || (id.is_string() && id.get<std::string>().size() <= 1024);
  REQUIRE(response.at("jsonrpc") == "2.0");
  REQUIRE(has_id ? member(response, "id").dump() == id.dump() : !response.contains("id"));
  REQUIRE(response.contains("result") != response.contains("error"));
  if (response.contains("error")) {
    const Json& error = response["error"];
    // That code means an exception: nothing here is busy or broken.
    REQUIRE(error.at("code").is_number_integer() && error["code"] != -32603);
    REQUIRE(error.at("message").get<std::string>().size() <= 500);
    return;
  }
  REQUIRE(has_id && response["result"].is_object());
  const bool is_modern = member(member(message, "params"), "_meta").contains(kVersionKey);
  REQUIRE(response["result"].contains("resultType") == is_modern);
  if (is_modern && headers != nullptr) check_mirrored(message, *headers);
}

/// Every message but a notification has one response, in order.
void check_reply(const Json& received, const Reply& reply, const MirroredHeaders* headers) {
  const Json sent = reply.body.empty() ? Json::array() : read_sent(reply.body);
  REQUIRE(reply.body.empty() == (reply.http_status == 202) && reply.http_status < 500);
  if (sent.is_object()) {
    REQUIRE(!is_notification(received));
    return check_response(received, sent, headers);
  }
  std::size_t answered = 0;
  for (const Json& message : received.is_array() ? received : Json::array({received})) {
    if (!is_notification(message)) check_response(message, sent.at(answered++), headers);
  }
  REQUIRE(answered == sent.size());
}

std::optional<MirroredHeaders> take_headers(std::string_view& line) {
  if (std::ranges::count(line, '\t') < 4) return std::nullopt;
  MirroredHeaders headers;
  for (auto* header : {&headers.protocol_version, &headers.method, &headers.name}) {
    if (const std::string_view cell = take_until('\t', line); !cell.empty()) *header = cell;
  }
  return headers;
}

Caller caller_named(std::string_view owner) {
  return owner.empty() ? Caller() : Caller{Caller::Proof::kKey, std::string(owner)};
}

void list_values(Json& value, std::vector<Json*>& values) {
  values.push_back(&value);
  if (!value.is_structured()) return;
  for (Json& part : value) list_values(part, values);
}

/// Changed bytes seldom leave JSON, so this changes a value in one message. Empty if that is not JSON.
std::string with_a_value_changed(std::string text, std::minstd_rand& random) {
  static const auto others =
      Json::parse(R"([null, true, -1, 0.5, 1e300, "", "é\n", [], {}, [[]], {"": {}}])");
  const std::size_t begin = text.find_last_of("\t\n", random() % (text.size() + 1)) + 1;
  const std::size_t length = text.find('\n', begin) - begin;
  Json message = Json::parse(text.substr(begin, length), nullptr, false);
  if (message.is_discarded()) return "";
  std::vector<Json*> values;
  list_values(message, values);
  Json& value = *values[random() % values.size()];
  if (value.is_structured() && !value.empty() && random() % 2 == 0) {
    value.erase(std::next(value.begin(), random() % value.size()));
  } else {
    value = random() % 2 == 0 ? others[random() % others.size()] : *values[random() % values.size()];
  }
  return text.replace(begin, length, message.dump());
}

}  // namespace

void test_input(std::string_view input) {
  static const Dispatcher dispatcher(application(),
                                     {storage::Key::random(), [] { return std::chrono::sys_seconds(); }});
  const Caller process{Caller::Proof::kProcess};
  Session session;
  CheckingChannel channel;
  // No input can hold a sealed token, so "$STATE" stands for the last one that was sent.
  constexpr std::string_view kStateMark = "$STATE";
  std::string token;
  while (!input.empty()) {
    std::string_view line = take_until('\n', input);
    const std::optional<MirroredHeaders> headers = take_headers(line);
    const Caller caller = headers ? caller_named(take_until('\t', line)) : process;
    std::string text(line);
    if (const auto at = text.find(kStateMark); at != std::string::npos)
      text.replace(at, kStateMark.size(), token);

    const Outcome<Json> parsed = parse_json(text);
    check_parsed(text, parsed);
    const Transport transport{channel, caller, headers ? &*headers : nullptr, headers ? nullptr : &session};
    begin_request();
    const Reply reply = dispatcher.handle(parsed, transport);
    end_request();
    check_reply(std::holds_alternative<Json>(parsed) ? std::get<Json>(parsed) : Json(), reply,
                transport.headers);
    if (reply.body.starts_with('{') && reply.body.find("input_required") != std::string::npos) {
      token = read_sent(reply.body).value("/result/requestState"_json_pointer, token);
    }
  }
  for (const std::string& news : dispatcher.take_news(session, process)) channel.send(news);
}

}  // namespace idlens::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  const std::string text =
      random() % 2 == 0 ? idlens::fuzz::with_a_value_changed({data, data + size}, random) : "";
  if (text.empty() || text.size() > capacity) return LLVMFuzzerMutate(data, size, capacity);
  std::ranges::copy(text, data);
  return text.size();
}
// NOLINTEND(readability-identifier-naming)
