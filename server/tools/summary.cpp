#include "server/tools/summary.h"

namespace idlens::server {
namespace {

/// Fixed sentences only: text printed on a document must not reach a model as if it were our advice.
std::string verdict_sentence(const OrderedJson& mrz) {
  if (mrz["status"] == "passed") return "The document was read, and every check digit holds.";
  if (mrz["status"] == "absent") {
    return "No document was found. The photo must show the machine readable zone: the lines full of <<< on "
           "a passport's photo page or on the back of an ID card.";
  }
  if (mrz["reason"] == "check_digit") {
    return "The document was read clearly, but a check digit fails as printed: see mrz.checks.";
  }
  if (mrz["reason"] == "unsupported_layout")
    return "The machine readable zone has a layout that is not supported.";
  return "The document could not be read in full. Values in doubt are null in document and holder.";
}

}  // namespace

mcp::ToolOutcome summarised(Outcome<OrderedJson> outcome) {
  if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;
  auto& result = std::get<OrderedJson>(outcome);
  std::string summary = verdict_sentence(result["mrz"]);
  if (result["document"]["is_expired"] == true) summary += " The document has expired.";
  if (!result["retake"].is_null()) {
    summary += " " + result["retake"]["message"].get<std::string>() +
               " Ask the user for a new photo, then call scan_document again with it.";
  }
  return mcp::ToolResult{std::move(summary), std::move(result)};
}

}  // namespace idlens::server
