// tools/list and tools/call.
#pragma once

#include <variant>
#include <vector>

#include "server/mcp/object_schema.h"
#include "server/mcp/protocol.h"
#include "server/mcp/request_state.h"
#include "server/mcp/tool.h"

namespace idlens::server::mcp {

/// A method's result object, or its error.
using MethodOutcome = std::variant<OrderedJson, RpcError>;

/// Immutable, so any thread may use it.
class Toolbox {
 public:
  /// The tools are listed in this order.
  Toolbox(std::vector<Tool> tools, RequestStateSealer sealer);

  [[nodiscard]] const OrderedJson& listing() const { return listing_; }
  [[nodiscard]] MethodOutcome call(const Json& params) const;

 private:
  struct Entry {
    Tool tool;
    ObjectSchema input;
    std::optional<ObjectSchema> form;
  };

  [[nodiscard]] Outcome<FormAnswer> read_answer(const Entry& entry, const Json& params,
                                                const Json& arguments) const;
  [[nodiscard]] OrderedJson input_required(const Tool& tool, const AskUser& ask, const Json& arguments) const;

  std::vector<Entry> entries_;
  OrderedJson listing_ = OrderedJson::array();
  RequestStateSealer sealer_;
};

}  // namespace idlens::server::mcp
