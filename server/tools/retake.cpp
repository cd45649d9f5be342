#include "server/tools/retake.h"

#include "server/web/site.h"

namespace idlens::server {
namespace {

using Action = mcp::Answer::Action;
using Way = ImageInput::Way;

constexpr const char* kQuestion = "retake";
/// A client that answers by itself would otherwise go round for ever.
constexpr int kMaxTimesAsked = 3;
/// The official client gives up after 10 rounds, and on a request after 60 seconds.
constexpr int kMaxRounds = 9;
constexpr std::chrono::seconds kWaitPerRound{45};
constexpr std::chrono::milliseconds kWaitStep{100};

constexpr std::array kImageNames{"front", "back"};

}  // namespace

OrderedJson Retake::form(const ImageRoots& roots) {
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
  if (roots.empty()) schema["properties"].erase("image_path");
  return schema;
}

// The state holds:
//   asked, rounds  how many of each there have been
//   image          the one that was last asked about
//   awaited        the upload that the capture page is to fill, while there is one
//   photos         for each image that was retaken, the way and text of its latest photo
//   uploads        each upload that the call has read or made
Retake::Retake(const mcp::Call& call, const ToolContext& context)
    : call_(call), context_(context), state_(call.state) {
  if (state_.is_null()) state_ = {{"asked", 0}, {"rounds", 0}, {"uploads", Json::array()}};
}

std::optional<mcp::ToolOutcome> Retake::resume(ScanOrder& order, const ObjectSchema& answer_schema) {
  if (call_.state.is_null()) return std::nullopt;
  const auto given = call_.answer(kQuestion, answer_schema);
  if (const auto* error = std::get_if<mcp::RpcError>(&given)) return *error;
  const auto& answer = std::get<mcp::Answer>(given);

  if (answer.action == Action::kDecline || answer.action == Action::kCancel) {
    wish_ = Wish::kKeep;
  } else if (!state_.contains("awaited")) {
    take_form_answer(answer);
  } else if (answer.action == Action::kAccept || state_.value("is_link_open", false)) {
    state_["is_link_open"] = true;
    if (!await_photo()) return next_round({});
  }

  order.replay = {state_["replay"][0], state_["replay"][1]};
  for (std::size_t index = 0; index < order.images.size(); ++index) {
    const Json& photo = member(member(state_, "photos"), kImageNames.at(index));
    if (!photo.is_null())
      order.images[index] = {photo[0].get<Way>(), photo[1].get_ref<const std::string&>(), {}};
  }
  return std::nullopt;
}

void Retake::take_form_answer(const mcp::Answer& answer) {
  const Json& choice = member(answer.content, "choice");
  const std::string path = context_.service.roots.empty() ? "" : answer.content.value("image_path", "");
  if (choice == "keep") {
    wish_ = Wish::kKeep;
  } else if (!path.empty()) {
    replace_photo(Way::kPath, path);
  } else if (choice == "retake") {
    wish_ = Wish::kDiscard;
  }
}

bool Retake::await_photo() {
  const std::string id = state_["awaited"];
  for (const auto deadline = std::chrono::steady_clock::now() + kWaitPerRound;;) {
    const Outcome<storage::Upload> found = context_.service.uploads.find(call_.caller(), id);
    const auto* upload = std::get_if<storage::Upload>(&found);
    if (upload != nullptr && upload->has_file) {
      replace_photo(Way::kUpload, id);
      return true;
    }
    // The page's own way to keep the first photo is to delete the upload.
    if (upload == nullptr && std::get<Failure>(found).code == Failure::Code::kUploadGone) break;
    // A server that is stopping ends the round, and the client goes on with another replica.
    const bool may_wait = call_.wait(kWaitStep);
    if (may_wait && std::chrono::steady_clock::now() < deadline) continue;
    if (has_rounds_left() && (may_wait || call_.can_resume_elsewhere())) return false;
    break;
  }
  wish_ = Wish::kKeep;
  return true;
}

void Retake::replace_photo(Way way, const std::string& text) {
  state_["photos"][state_["image"].get<std::string>()] = Json::array({way, text});
}

bool Retake::has_rounds_left() const { return state_["rounds"] < kMaxRounds; }

mcp::NeedInput Retake::next_round(OrderedJson requests) {
  state_["rounds"] = state_["rounds"].get<int>() + 1;
  return {std::move(requests), state_};
}

std::optional<mcp::NeedInput> Retake::ask(const OrderedJson& retake, const ScanOrder& order) {
  if (wish_ != Wish::kUndecided || state_["asked"] >= kMaxTimesAsked || !has_rounds_left())
    return std::nullopt;
  const std::string advice = retake["message"];
  state_.erase("awaited");
  state_.erase("is_link_open");

  // The camera comes first: a form cannot carry a photo.
  OrderedJson question;
  // The page asks for the caller's credential, and a person seldom sees the token that their client holds.
  const bool prefers_form = call_.caller().proof == Caller::Proof::kToken && call_.can_show_form();
  const Outcome<std::string> site =
      call_.can_open_url() && !prefers_form ? context_.site(call_.caller()) : Failure{};
  const auto upload = std::holds_alternative<std::string>(site)
                          ? context_.service.uploads.create(call_.caller(), advice)
                          : Failure{};
  if (const auto* made = std::get_if<storage::Upload>(&upload)) {
    state_["awaited"] = made->id;
    state_["uploads"].push_back(made->id);
    question = mcp::url_request(
        advice + " Open the link to take a new photo, or decline to keep the partial result.",
        std::get<std::string>(site) + web::kCapturePath + made->id);
  } else if (call_.can_show_form()) {
    question = mcp::form_request(advice + " Retake the photo, or keep the partial result?",
                                 form(context_.service.roots));
  } else {
    return std::nullopt;
  }

  for (const ImageInput& image : order.images) {
    if (image.way == Way::kUpload && call_.state.is_null()) state_["uploads"].push_back(image.text);
  }
  state_["asked"] = state_["asked"].get<int>() + 1;
  state_["image"] = retake["image"].get<std::string>();
  state_["replay"] = Json::array({order.replay.key, order.replay.request});
  return next_round({{kQuestion, std::move(question)}});
}

void Retake::clean_up() {
  for (const Json& id : state_["uploads"])
    context_.service.uploads.erase(call_.caller(), id.get_ref<const std::string&>());
}

}  // namespace idlens::server
