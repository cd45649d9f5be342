#include "server/scan/result.h"
#include "server/scan/result_schema.h"
#include "server/tools/summary.h"
#include "server/tools/tools.h"

namespace idlens::server {
namespace {

Outcome<OrderedJson> parse_zone(std::string_view zone_text) {
  const auto start = std::chrono::steady_clock::now();
  const std::chrono::sys_seconds now = storage::system_now();
  const auto text = mrz::parse_text(zone_text, day_of(now));
  if (const auto* error = std::get_if<mrz::TextError>(&text))
    return Failure{Failure::Code::kInvalidRequest, error->message};
  return result_of(std::get<mrz::ParsedText>(text), {now, std::chrono::steady_clock::now() - start});
}

}  // namespace

mcp::Tool parse_mrz_tool() {
  return {.name = "parse_mrz",
          .title = "Parse MRZ text",
          .description =
              "Parses and checks a machine readable zone that you have as text. Stores nothing. For a "
              "photo, use scan_document and do not transcribe it.",
          .annotations = read_only(),
          .input_schema = schema::closed(
              OrderedJson::parse(R"({"text": {"type": "string", "description": "The lines full of <<<"}})"),
              {"text"}),
          .output_schema = result_outline(),
          .handler = [](const mcp::Call& call) {
            return summarised(parse_zone(call.arguments["text"].get_ref<const std::string&>()));
          }};
}

}  // namespace idlens::server
