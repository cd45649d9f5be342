// prompts/list and prompts/get.
#pragma once

#include <vector>

#include "server/mcp/call.h"
#include "server/mcp/listing.h"

namespace idlens::server::mcp {

struct PromptArgument {
  std::string name;
  std::string description;
  bool is_required = true;
  std::vector<std::string> suggestions{};  ///< For completion/complete.
};

/// The content blocks of the user's messages, one for each.
using PromptOutcome = std::variant<std::vector<OrderedJson>, NeedInput, RpcError>;

struct Prompt {
  std::string name;
  std::string title;
  std::string description;
  std::vector<PromptArgument> arguments;
  /// Called on many threads at once. Each argument is a string, and the required ones are there.
  std::function<PromptOutcome(const Call&)> handler;
};

/// Immutable, so any thread may use it.
class Prompts {
 public:
  Prompts(std::vector<Prompt> prompts, std::size_t page_size);

  [[nodiscard]] MethodOutcome list(const Request& request) const { return listing_.page(request.params); }
  [[nodiscard]] MethodOutcome get(const Request& request, const RequestStateSealer& sealer) const;
  /// Empty when there is no such prompt.
  [[nodiscard]] std::optional<std::vector<std::string>> suggestions(const Json& name,
                                                                    const Json& argument) const;

 private:
  [[nodiscard]] const Prompt* find(const Json& name) const;

  std::vector<Prompt> prompts_;
  Listing listing_;
};

}  // namespace idlens::server::mcp
