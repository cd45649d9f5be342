#include "server/cli/triage.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <vector>

#include "server/any_case.h"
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

/// By its name, it is something in which people send a document.
bool may_hold_a_document(const std::filesystem::path& file) {
  constexpr std::array kSuffixes{".7z",   ".avif", ".bmp",  ".dng", ".doc",  ".docx", ".eml",  ".gif",
                                 ".heic", ".heif", ".jfif", ".jp2", ".jpeg", ".jpg",  ".jxl",  ".msg",
                                 ".odt",  ".pdf",  ".png",  ".rar", ".tif",  ".tiff", ".webp", ".zip"};
  const std::string suffix = file.extension();
  return suffix.empty() ||
         std::ranges::any_of(kSuffixes, [&](const char* each) { return equals_in_any_case(suffix, each); });
}

/// Only what is plainly nobody's document is skipped. A locked PDF, or a photo in a Word file, is not.
Triage judge_error(const OrderedJson& scan) {
  const std::string code = scan["error"]["code"];
  const bool is_junk =
      code == code_name(Failure::Code::kUnsupportedFormat) && !may_hold_a_document(text_of(scan["file"]));
  const Action action = is_junk                                           ? Action::kSkip
                        : code == code_name(Failure::Code::kDamagedImage) ? Action::kRetake
                                                                          : Action::kCheck;
  return {action, text_of(scan["error"]["message"])};
}

std::string findings_in(const OrderedJson& scan) {
  std::vector<std::string> details;
  for (const OrderedJson& check : scan["authenticity"]["checks"]) {
    if (check["result"] == "fail" || check["result"] == "warn") details.push_back(text_of(check["detail"]));
  }
  return fmt::to_string(fmt::join(details, " "));
}

Triage judge_recognized(const OrderedJson& scan) {
  std::vector<std::string> reasons;
  if (std::string findings = findings_in(scan); !findings.empty()) reasons.push_back(std::move(findings));
  if (scan.contains("at_odds_with")) {
    reasons.push_back(fmt::format("{} has the same number, but does not seem to be the same document.",
                                  text_of(scan["at_odds_with"])));
  }
  if (is_read_from_print_alone(scan))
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
  return {.action = reasons.empty() ? Action::kOk : Action::kCheck,
          .why = fmt::to_string(fmt::join(reasons, " ")),
          .in_doubt = fmt::to_string(fmt::join(guesses, " | "))};
}

Triage judge_alone(const OrderedJson& scan) {
  if (scan.contains("error")) return judge_error(scan);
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

bool is_read_from_print_alone(const OrderedJson& scan) {
  return scan["mrz"]["status"] == "absent" && scan["meta"]["confidence"] != "high";
}

Triage Clerk::judge(const OrderedJson& scan) {
  Triage triage = judge_alone(scan);
  ++counts_.at(static_cast<std::size_t>(triage.action));
  if (scan.contains("error")) return triage;
  triage.findings = findings_in(scan);
  if (scan["document"]["number"].is_null() || scan["holder"]["birth_date"].is_null()) return triage;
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
