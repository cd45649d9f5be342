#include "server/cli/triage.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "server/failure.h"

namespace idlens::server {
namespace {

/// What a record of a person cannot do without: the field, and where the result has it once it is sure.
constexpr std::array<std::pair<const char*, const char*>, 5> kMainValues{
    {{"document_number", "/document/number"},
     {"surname", "/holder/surname"},
     {"given_names", "/holder/given_names"},
     {"birth_date", "/holder/birth_date"},
     {"expiry_date", "/document/expiry_date"}}};

std::string text_of(const OrderedJson& value) { return value.get<std::string>(); }

/// A file that is no picture is nobody's document. One that could not be read may be.
Triage judge_error(const OrderedJson& error) {
  const std::string code = error["code"];
  const Action action = code == code_name(Failure::Code::kUnsupportedFormat) ? Action::kSkip
                        : code == code_name(Failure::Code::kDamagedImage)    ? Action::kRetake
                                                                             : Action::kCheck;
  return {action, text_of(error["message"])};
}

Triage judge_recognized(const OrderedJson& scan) {
  std::vector<std::string> reasons;
  for (const OrderedJson& check : scan["authenticity"]["checks"]) {
    if (check["result"] != "pass") reasons.push_back(text_of(check["detail"]));
  }
  if (scan["mrz"]["status"] == "absent" && scan["meta"]["confidence"] != "high")
    reasons.emplace_back("It was read from its print alone. If it is a card, scan the other side too.");
  else if (scan["mrz"]["reason"] == "uncertain")
    reasons.emplace_back("The machine readable lines could not be read for sure.");

  std::vector<std::string_view> missing;
  std::vector<std::string> guesses;
  for (const auto& [name, place] : kMainValues) {
    if (!scan[OrderedJson::json_pointer(place)].is_null()) continue;
    missing.emplace_back(name);
    for (const OrderedJson& field : scan["fields"]) {
      if (field["name"] == name) guesses.push_back(fmt::format("{}: {}", name, text_of(field["value"])));
    }
  }
  if (!missing.empty()) reasons.push_back(fmt::format("Not read for sure: {}.", fmt::join(missing, ", ")));
  return {reasons.empty() ? Action::kOk : Action::kCheck, fmt::to_string(fmt::join(reasons, " ")),
          fmt::to_string(fmt::join(guesses, " | "))};
}

Triage judge_alone(const OrderedJson& scan) {
  if (scan.contains("error")) return judge_error(scan["error"]);
  if (!scan["retake"].is_null()) return {Action::kRetake, text_of(scan["retake"]["message"])};
  const OrderedJson& status = scan["meta"]["status"];
  if (status == "recognized") return judge_recognized(scan);
  if (status == "unreadable")
    return {Action::kRetake, "It could not be read for sure. Take a sharper photo, flat and in even light."};
  if (status == "unsupported_document")
    return {Action::kCheck, "idlens does not know this layout. Read it by eye."};
  return {Action::kSkip, "No identity document was found. If there is one, take the photo again."};
}

}  // namespace

Triage Clerk::judge(const OrderedJson& scan) {
  Triage triage = judge_alone(scan);
  ++counts_.at(static_cast<std::size_t>(triage.action));
  if (scan.contains("error") || scan["document"]["number"].is_null() ||
      scan["holder"]["birth_date"].is_null())
    return triage;
  const auto [first, is_new] = first_file_of_.emplace(
      text_of(scan["document"]["number"]) + '\n' + text_of(scan["holder"]["birth_date"]),
      text_of(scan["file"]));
  if (!is_new) triage.same_document_as = first->second;
  return triage;
}

std::string Clerk::summary() const {
  return fmt::format("{} ok, {} to check, {} to retake, {} skipped.", counts_[0], counts_[1], counts_[2],
                     counts_[3]);
}

}  // namespace idlens::server
