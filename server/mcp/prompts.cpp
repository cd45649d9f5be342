#include "server/mcp/prompts.h"

namespace idlens::server::mcp {
namespace {

constexpr std::size_t kMaxArgumentBytes = std::size_t{16} << 10;

OrderedJson entry_of(const Prompt& prompt) {
  OrderedJson arguments = OrderedJson::array();
  for (const PromptArgument& argument : prompt.arguments) {
    arguments.push_back(
        {{"name", argument.name}, {"description", argument.description}, {"required", argument.is_required}});
  }
  return {{"name", prompt.name},
          {"title", prompt.title},
          {"description", prompt.description},
          {"arguments", arguments}};
}

std::optional<RpcError> check_arguments(const Prompt& prompt, const Json& arguments) {
  if (!arguments.is_object()) return invalid_params("params.arguments must be an object.");
  for (const Json& value : arguments) {
    if (value.is_string() && value.get_ref<const std::string&>().size() <= kMaxArgumentBytes) continue;
    return invalid_params("A prompt's arguments are strings of at most 16 KiB.");
  }
  for (const PromptArgument& argument : prompt.arguments) {
    if (argument.is_required && arguments.value(argument.name, "").empty()) {
      return invalid_params("The argument " + argument.name + " is required.");
    }
  }
  return std::nullopt;
}

}  // namespace

Prompts::Prompts(std::vector<Prompt> prompts, std::size_t page_size)
    : prompts_(std::move(prompts)), listing_("prompts", prompts_, page_size, entry_of) {}

const Prompt* Prompts::find(const Json& name) const {
  for (const Prompt& prompt : prompts_) {
    if (name == prompt.name) return &prompt;
  }
  return nullptr;
}

MethodOutcome Prompts::get(const Request& request, const RequestStateSealer& sealer) const {
  const Prompt* prompt = find(member(request.params, "name"));
  if (prompt == nullptr) return invalid_params("Unknown prompt. prompts/list gives the names.");
  const Json& arguments = arguments_of(request);
  if (auto error = check_arguments(*prompt, arguments)) return *error;

  return run_rounds(
      request, arguments, "prompts/get\n" + prompt->name, sealer, [&](const Call& call) -> RoundOutcome {
        PromptOutcome outcome = prompt->handler(call);
        if (auto* need = std::get_if<NeedInput>(&outcome)) return std::move(*need);
        if (auto* error = std::get_if<RpcError>(&outcome)) return std::move(*error);
        OrderedJson messages = OrderedJson::array();
        for (OrderedJson& block : std::get<0>(outcome))
          messages.push_back({{"role", "user"}, {"content", std::move(block)}});
        return Result{to_text({{"description", prompt->description}, {"messages", std::move(messages)}})};
      });
}

std::optional<std::vector<std::string>> Prompts::suggestions(const Json& name, const Json& argument) const {
  const Prompt* prompt = find(name);
  if (prompt == nullptr) return std::nullopt;
  for (const PromptArgument& each : prompt->arguments) {
    if (argument == each.name) return each.suggestions;
  }
  return std::vector<std::string>();
}

}  // namespace idlens::server::mcp
