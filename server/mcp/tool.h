// What an application gives the protocol core.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "server/failure.h"
#include "server/json.h"

namespace idlens::server::mcp {

/// How the user dealt with the tool's form.
struct FormAnswer {
  enum class Action : std::uint8_t { kAccept, kDecline, kCancel, kUnanswered };
  Action action;
  Json content;  ///< An object that fits the form, though any field may be missing.
  Json state;    ///< Exactly what the tool put in its AskUser.
};

struct ToolCall {
  const Json& arguments;  ///< They fit the input schema.
  bool can_ask_user;
  std::optional<FormAnswer> answer;  ///< Set when the call is the retry after an AskUser.
};

struct ImageBlock {
  std::string mime_type;
  std::string base64;
};

struct ToolResult {
  std::string summary;             ///< A line for the model, ahead of the data.
  OrderedJson data;                ///< Must fit the output schema.
  std::vector<ImageBlock> images;  ///< They follow the data.
};

/// Shows the tool's form. The client then repeats the call, with the answer.
struct AskUser {
  std::string message;
  Json state;
};

using ToolOutcome = std::variant<ToolResult, AskUser, Failure>;

struct Form {
  std::string name;
  OrderedJson schema;
};

/// A tool's name, schemas and handler, which together give both its listing and its validation.
struct Tool {
  std::string name;
  std::string title;
  std::string description;
  OrderedJson annotations;
  OrderedJson input_schema;
  OrderedJson output_schema;
  std::optional<Form> form;
  std::function<ToolOutcome(const ToolCall&)> handler;  ///< Called on many threads at once.
};

}  // namespace idlens::server::mcp
