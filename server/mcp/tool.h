// A tool, as an application gives it to the protocol core.
#pragma once

#include <functional>
#include <string>
#include <variant>

#include "server/failure.h"
#include "server/mcp/call.h"

namespace idlens::server::mcp {

struct ToolResult {
  std::string summary;  ///< A line for the model, ahead of the data. May be empty.
  std::string data;  ///< As to_text() writes it. Must fit the output schema. Empty for a tool that has none.
  OrderedJson blocks = OrderedJson::array();  ///< Further content, such as images. It follows the data.
};

/// A Failure is a result that the model reads, unless it passes with time.
using ToolOutcome = std::variant<ToolResult, NeedInput, Failure, RpcError>;

/// A tool's name, schemas and handler, which together give both its listing and its validation.
struct Tool {
  std::string name;
  std::string title;
  std::string description;
  OrderedJson annotations;
  OrderedJson input_schema;
  OrderedJson output_schema;
  /// Called on many threads at once, with arguments that fit the input schema.
  std::function<ToolOutcome(const Call&)> handler;
  bool is_for_anonymous = true;  ///< Otherwise such a caller neither sees it nor can call it.
};

}  // namespace idlens::server::mcp
