#include "server/tools/retake.h"

#include "server/mcp/protocol.h"

namespace idlens::server {
namespace {

constexpr int kMaxTimesAsked = 3;

}  // namespace

mcp::Form retake_form(bool paths_are_on) {
  OrderedJson schema = OrderedJson::parse(R"({
    "type": "object",
    "properties": {
      "choice": {
        "type": "string",
        "title": "Retake the photo?",
        "description": "retake: use a new photo. keep: go on with what could be read.",
        "enum": ["retake", "keep"]
      },
      "image_path": {"type": "string", "title": "New photo", "description": "The path of the new photo"}
    },
    "required": ["choice"]
  })");
  if (!paths_are_on) schema["properties"].erase("image_path");
  return {"retake", std::move(schema)};
}

RetakeRound RetakeRound::after(const std::optional<mcp::FormAnswer>& answer) {
  using Action = mcp::FormAnswer::Action;
  RetakeRound round;
  if (!answer) return round;
  round.times_asked = answer->state["times_asked"];
  answer->state["new_paths"].get_to(round.new_paths);

  const Json& choice = mcp::member(answer->content, "choice");
  const Json& new_path = mcp::member(answer->content, "image_path");
  if (choice == "keep" || answer->action == Action::kDecline || answer->action == Action::kCancel) {
    round.wish = Wish::kKeep;
  } else if (new_path.is_string() && !new_path.get_ref<const std::string&>().empty()) {
    round.new_paths[answer->state["image"]] = new_path;
  } else if (choice == "retake") {
    round.wish = Wish::kDiscard;
  }
  return round;
}

bool RetakeRound::may_ask() const { return wish == Wish::kUndecided && times_asked < kMaxTimesAsked; }

mcp::AskUser RetakeRound::ask(const OrderedJson& retake) const {
  return {retake["message"].get<std::string>() + " Retake the photo, or keep the partial result?",
          {{"times_asked", times_asked + 1},
           {"image", retake["image"].get<std::string>()},
           {"new_paths", new_paths}}};
}

}  // namespace idlens::server
