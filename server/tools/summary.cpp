// Only our own words go into a summary: text printed on a document must not reach a model as if it were
// our advice.
#include "server/tools/summary.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>

#include "mrz/dates.h"
#include "server/scan/scan_context.h"
#include "storage/clock.h"

namespace idlens::server {
namespace {

using simdjson::dom::array;
using simdjson::dom::element;

/// Empty for null.
std::string_view text_of(simdjson::simdjson_result<element> value) {
  return value.is_string() ? value.get_string().value() : "";
}

bool has_source(element result, const char* source) {
  const array fields = result["fields"];
  return std::any_of(fields.begin(), fields.end(),
                     [&](element field) { return text_of(field["source"]) == source; });
}

const char* verdict_sentence(element result) {
  const std::string_view status = text_of(result["meta"]["status"]);
  const element mrz = result["mrz"];
  if (text_of(mrz["status"]) == "passed") {
    return array(mrz["checks"]).size() == 0 ? "The document was read clearly. Its zone has no check digit."
                                            : "The document was read, and every check digit holds.";
  }
  if (text_of(mrz["reason"]) == "conflict")
    return "The document was read clearly, but what was read is in conflict.";
  if (text_of(mrz["reason"]) == "check_digit") {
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
std::string check_sentences(array checks) {
  std::string text;
  for (const element check : checks) {
    const std::string_view name = text_of(check["name"]);
    const bool is_worth_saying =
        text_of(check["result"]) == "fail"
            ? name != "check_digits"
            : text_of(check["result"]) == "warn" &&
                  (name == "sides_match" || name == "specimen" || name == "expected_country");
    if (is_worth_saying) text += fmt::format(" {}", text_of(check["detail"]));
  }
  return text;
}

/// A stored result may be a year old.
const char* expiry_sentence(element document) {
  const element was_expired = document["is_expired"];
  if (!was_expired.is_bool()) return "";
  if (was_expired.get_bool().value()) return " The document has expired.";
  return mrz::is_expired(text_of(document["expiry_date"]), day_of(storage::system_now())) == true
             ? " The document has expired since it was scanned, so is_expired is out of date."
             : "";
}

std::string other_documents_sentences(element result) {
  const array others = result["other_documents"];
  if (others.begin() == others.end()) return "";
  std::string text;
  for (const element other : others) {
    const char* what = text_of(other["relation"]) == "other_holder"
                           ? "A document with another holder's details"
                       : text_of(other["relation"]) == "other_document" ? "Another document"
                                                                        : "What may be another document";
    const std::string sentence = fmt::format(" {} was found on page {} of the {} image.", what,
                                             other["page"].get_int64().value(), text_of(other["image"]));
    if (text.find(sentence) == std::string::npos) text += sentence;
  }
  return text +
         " The result describes one document only: its fields say where it is, and other_documents says "
         "where the rest are. Scan each document by itself.";
}

/// It reads the result as text, so that get_scan need not build the result again only to write it out.
std::string summary_of(const std::string& text, bool has_back) {
  simdjson::dom::parser parser;
  const element scan = parser.parse(text);
  std::string summary = verdict_sentence(scan) + check_sentences(scan["authenticity"]["checks"]);
  summary += expiry_sentence(scan["document"]);
  summary += other_documents_sentences(scan);
  if (!scan["retake"].is_null()) {
    summary += fmt::format(" {} Ask the user for a new photo, then call scan_document again with it{}.",
                           text_of(scan["retake"]["message"]), has_back ? " and the other side" : "");
  }
  return summary;
}

/// As text, a data: URL would cost a model thousands of tokens and show it nothing. Gives the sentence that
/// says where the image went.
std::string move_image(OrderedJson& url, const char* what, OrderedJson& blocks) {
  if (url.is_null()) return fmt::format(" The {} could not be cut out.", what);
  const std::string_view text = url.get_ref<const std::string&>();
  const std::size_t type = text.find(':') + 1;
  blocks.push_back({{"type", "image"},
                    {"data", text.substr(text.find(',') + 1)},
                    {"mimeType", text.substr(type, text.find(';') - type)}});
  url = nullptr;
  return fmt::format(" Image {} is the {}.", blocks.size(), what);
}

}  // namespace

mcp::ToolOutcome summarised(Outcome<OrderedJson> outcome, const ScanRequest& request, bool has_back) {
  if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;
  auto& scan = std::get<OrderedJson>(outcome);
  mcp::ToolResult result;
  std::string about_images;
  if (request.return_portrait)
    about_images += move_image(scan["images"]["main_photo"], "portrait", result.blocks);
  if (request.return_document_crop)
    about_images += move_image(scan["images"]["document_crop"], "document", result.blocks);
  result.data = to_text(scan);
  result.summary = summary_of(result.data, has_back) + about_images;
  return result;
}

mcp::ToolOutcome summarised_text(std::string text) {
  return mcp::ToolResult{summary_of(text, false), std::move(text)};
}

}  // namespace idlens::server
