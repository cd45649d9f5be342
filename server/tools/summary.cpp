// Only our own words go into a summary: text printed on a document must not reach a model as if it were
// our advice.
#include "server/tools/summary.h"

#include <fmt/format.h>

#include <algorithm>

namespace idlens::server {
namespace {

std::string_view text_of(const OrderedJson& value) { return value.get_ref<const std::string&>(); }

bool has_source(const OrderedJson& result, const char* source) {
  const OrderedJson& fields = result["fields"];
  return std::any_of(fields.begin(), fields.end(), [&](auto& field) { return field["source"] == source; });
}

const char* verdict_sentence(const OrderedJson& result) {
  const OrderedJson& status = result["meta"]["status"];
  const OrderedJson& mrz = result["mrz"];
  if (mrz["status"] == "passed") return "The document was read, and every check digit holds.";
  if (mrz["reason"] == "conflict") return "The document was read clearly, but what was read is in conflict.";
  if (mrz["reason"] == "check_digit") {
    return "The document was read clearly, but a check digit fails as printed: see mrz.checks.";
  }
  if (status == "recognized") {
    return has_source(result, "barcode")
               ? "The document was read from its barcode."
               : "The document was read from its print alone, with no check digit to confirm it. Values in "
                 "doubt are null in document and holder. If its other side has lines of <<< or a barcode, "
                 "scan both sides in one call.";
  }
  if (status == "no_document_found") {
    return "No document was found. The photo must show a passport's photo page, a visa, or a side of an ID "
           "card or licence. In mode mrz it must show the lines full of <<<.";
  }
  if (status == "unsupported_document")
    return "The machine readable zone has a layout that is not supported.";
  return "The document could not be read in full. Values in doubt are null in document and holder.";
}

/// The checks that the other sentences do not cover.
std::string check_sentences(const OrderedJson& checks) {
  std::string text;
  for (const OrderedJson& check : checks) {
    const OrderedJson& name = check["name"];
    const bool is_worth_saying =
        check["result"] == "fail"
            ? name != "check_digits"
            : check["result"] == "warn" &&
                  (name == "sides_match" || name == "specimen" || name == "expected_country");
    if (is_worth_saying) text += fmt::format(" {}", text_of(check["detail"]));
  }
  return text;
}

std::string other_documents_sentences(const OrderedJson& result) {
  const OrderedJson& others = result["other_documents"];
  if (others.empty()) return "";
  std::string text;
  for (const OrderedJson& other : others) {
    const char* what = other["relation"] == "other_holder"     ? "A document with another holder's details"
                       : other["relation"] == "other_document" ? "Another document"
                                                               : "What may be another document";
    const std::string sentence = fmt::format(" {} was found on page {} of the {} image.", what,
                                             other["page"].get<int>(), text_of(other["image"]));
    if (text.find(sentence) == std::string::npos) text += sentence;
  }
  return text +
         " The result describes one document only: its fields say where it is, and other_documents says "
         "where "
         "the rest are. Scan each document by itself.";
}

/// As text, a data: URL would cost a model thousands of tokens and show it nothing.
void move_image(const char* key, const char* what, mcp::ToolResult& result) {
  OrderedJson& url = result.data["images"][key];
  if (url.is_null()) {
    result.summary += fmt::format(" The {} could not be cut out.", what);
    return;
  }
  const std::string_view text = text_of(url);
  const std::size_t type = text.find(':') + 1;
  result.blocks.push_back({{"type", "image"},
                           {"data", text.substr(text.find(',') + 1)},
                           {"mimeType", text.substr(type, text.find(';') - type)}});
  result.summary += fmt::format(" Image {} is the {}.", result.blocks.size(), what);
  url = nullptr;
}

}  // namespace

mcp::ToolOutcome summarised(Outcome<OrderedJson> outcome, const ScanRequest& request) {
  if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;
  auto& scan = std::get<OrderedJson>(outcome);
  std::string summary = verdict_sentence(scan) + check_sentences(scan["authenticity"]["checks"]);
  if (scan["document"]["is_expired"] == true) summary += " The document has expired.";
  summary += other_documents_sentences(scan);
  if (!scan["retake"].is_null()) {
    summary += fmt::format(" {} Ask the user for a new photo, then call scan_document again with it{}.",
                           text_of(scan["retake"]["message"]), request.back ? " and the other side" : "");
  }
  mcp::ToolResult result{std::move(summary), std::move(scan)};
  if (request.return_portrait) move_image("main_photo", "portrait", result);
  if (request.return_document_crop) move_image("document_crop", "document", result);
  return result;
}

}  // namespace idlens::server
