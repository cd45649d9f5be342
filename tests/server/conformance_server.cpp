// The protocol core with the tools, resources and prompts that the official conformance suite asks for.
// It is for tests alone. Usage: conformance_server [PAGE_SIZE]
#include <unistd.h>

#include <iostream>

#include "server/base64.h"
#include "server/http/listener.h"
#include "server/mcp/dispatcher.h"
#include "server/mcp/http_transport.h"

namespace idlens::server::mcp {
namespace {

using Blocks = std::vector<OrderedJson>;
using Rounds = std::vector<OrderedJson>;
using Handler = std::function<ToolOutcome(const Call&)>;

constexpr const char* kPixel =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==";
constexpr const char* kSilence = "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=";

OrderedJson image() { return {{"type", "image"}, {"data", kPixel}, {"mimeType", "image/png"}}; }

OrderedJson embedded(const std::string& uri) {
  return {{"type", "resource"},
          {"resource", {{"uri", uri}, {"mimeType", "text/plain"}, {"text", "Embedded."}}}};
}

OrderedJson object_with(const char* name, const char* type) {
  return {{"type", "object"}, {"properties", {{name, {{"type", type}}}}}};
}

OrderedJson form(const char* name, const char* type = "string") {
  return form_request("Please answer.", object_with(name, type));
}

OrderedJson sampling() {
  const OrderedJson message{{"role", "user"}, {"content", text_block("Say something.")}};
  return {{"method", "sampling/createMessage"},
          {"params", {{"messages", OrderedJson::array({message})}, {"maxTokens", 9}}}};
}

OrderedJson roots() { return {{"method", "roots/list"}, {"params", OrderedJson::object()}}; }

Handler gives(const Blocks& blocks) {
  return [blocks](const Call&) { return ToolResult{"", "", blocks}; };
}

/// Asks each round's requests in turn, until all of them have a response.
Handler asks(const Rounds& rounds) {
  return [rounds](const Call& call) -> ToolOutcome {
    std::size_t round = call.state.is_null() ? 0 : call.state.get<std::size_t>();
    for (const auto& [name, request] : rounds[round].items()) {
      if (!call.responses.contains(name)) return NeedInput{rounds[round], round};
      if (request["method"] != "elicitation/create") continue;
      const auto answer = call.answer(name.c_str(), ObjectSchema(request["params"]["requestedSchema"]));
      if (const auto* error = std::get_if<RpcError>(&answer)) return *error;
    }
    if (++round < rounds.size()) return NeedInput{rounds[round], round};
    return ToolResult{(call.state.is_null() ? "" : "state-ok ") + call.responses.dump()};
  };
}

Handler asks_for(const char* name, const OrderedJson& request) {
  return asks(Rounds(1, OrderedJson{{name, request}}));
}

ToolOutcome with_progress(const Call& call) {
  for (const int done : {0, 50, 100}) {
    call.report_progress(done, 100, "Working");
    if (!call.wait(std::chrono::milliseconds(20))) break;
  }
  return ToolResult{"Done."};
}

ToolOutcome by_capabilities(const Call& call) {
  OrderedJson requests;
  if (call.can_show_form()) requests["name"] = form("name");
  if (call.capabilities().contains("sampling")) requests["greeting"] = sampling();
  return asks(Rounds(1, requests))(call);
}

std::vector<Tool> tools() {
  const std::string input = "test_input_required_result_";
  const OrderedJson audio{{"type", "audio"}, {"data", kSilence}, {"mimeType", "audio/wav"}};
  const std::vector<std::pair<std::string, Handler>> handlers{
      {"test_simple_text", gives(Blocks(1, text_block("This is a simple text response for testing.")))},
      {"test_logging_tool", gives(Blocks(1, text_block("Nothing was logged.")))},
      {"test_image_content", gives(Blocks(1, image()))},
      {"test_audio_content", gives(Blocks(1, audio))},
      {"test_embedded_resource", gives(Blocks(1, embedded("test://embedded-resource")))},
      {"test_multiple_content_types", gives({text_block("Several:"), image(), embedded("test://mixed")})},
      {"test_error_handling",
       [](const Call&) {
         return Failure{Failure::Code::kInternalFault, "It failed."};
       }},
      {"test_tool_with_progress", with_progress},
      {"test_missing_capability", asks_for("greeting", sampling())},
      {"test_streaming_elicitation", asks_for("user_name", form("name"))},
      {input + "elicitation", asks_for("user_name", form("name"))},
      {input + "sampling", asks_for("capital_question", sampling())},
      {input + "list_roots", asks_for("client_roots", roots())},
      {input + "request_state", asks_for("confirm", form("ok", "boolean"))},
      {input + "tampered_state", asks_for("confirm", form("ok", "boolean"))},
      {input + "multiple_inputs", asks(Rounds(1, OrderedJson{{"user_name", form("name")},
                                                             {"greeting", sampling()},
                                                             {"client_roots", roots()}}))},
      {input + "multi_round",
       asks({OrderedJson{{"step1", form("name")}}, OrderedJson{{"step2", form("color")}}})},
      {input + "capabilities", by_capabilities}};
  std::vector<Tool> made;
  made.reserve(handlers.size());
  for (const auto& [name, handler] : handlers) {
    made.push_back(
        {name, name, "For the suite.", nullptr, object_with("unused", "string"), nullptr, handler});
  }
  return made;
}

std::vector<Prompt> prompts() {
  const auto prompt = [](const char* name, std::vector<PromptArgument> arguments, auto handler) {
    return Prompt{name, name, "For the suite.", std::move(arguments), handler};
  };
  return {
      prompt("test_simple_prompt", {}, [](const Call&) { return Blocks(1, text_block("Simple.")); }),
      prompt("test_prompt_with_arguments", {{"arg1", "First", true, {"paris", "park"}}, {"arg2", "Second"}},
             [](const Call& call) { return Blocks(1, text_block(call.arguments.dump())); }),
      prompt("test_prompt_with_embedded_resource", {{"resourceUri", "What to embed"}},
             [](const Call& call) {
               return Blocks{embedded(call.arguments["resourceUri"]), text_block("Read it.")};
             }),
      prompt("test_prompt_with_image", {},
             [](const Call&) {
               return Blocks{image(), text_block("Look at it.")};
             }),
      prompt("test_input_required_result_prompt", {}, [](const Call& call) -> PromptOutcome {
        if (call.responses.contains("user_context")) return Blocks(1, text_block(call.responses.dump()));
        return NeedInput{{{"user_context", form("context")}}, true};
      })};
}

Application application(std::size_t page_size) {
  const auto info = [](const char* uri, const char* type) {
    return ResourceInfo{uri, uri, uri, "For the suite.", type};
  };
  const auto read_data = [](std::string_view id, const Caller&) {
    return ResourceContent{to_text({{"id", id}}), kListCaching};
  };
  return {.name = "conformance",
          .version = "1",
          .tools = tools(),
          .resources = {{info("test://static-text", "text/plain"), {"Static text.", kListCaching}},
                        {info("test://static-binary", "image/png"),
                         {decode_base64(kPixel).value(), kListCaching, true}}},
          .resource_templates = {{info("test://template/{id}/data", "application/json"), read_data}},
          .prompts = prompts(),
          .page_size = page_size};
}

}  // namespace
}  // namespace idlens::server::mcp

int main(int argc, char** argv) try {
  using namespace idlens;
  const server::mcp::Dispatcher dispatcher(server::mcp::application(argc > 1 ? std::stoul(argv[1]) : 50),
                                           {storage::Key::random(), storage::system_now});
  server::http::Listener listener;
  const std::string url = std::get<std::string>(listener.bind("127.0.0.1", 0));
  listener.serve({server::mcp::http_route(dispatcher)});
  std::cout << "listening on " << url << "/mcp\n" << std::flush;
  ::pause();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
