#include <algorithm>

#include "server/base64.h"
#include "server/mcp/protocol.h"
#include "server/scan/result_schema.h"
#include "server/tools/retake.h"
#include "server/tools/summary.h"
#include "server/tools/tools.h"

namespace idlens::server {
namespace {

using std::chrono::hours;

hours default_retain(hours max_retain) { return std::min(hours(24), max_retain); }

std::string description(const ImageRoots& roots) {
  const std::string what =
      "Reads the machine readable zone of a passport, ID card, visa or licence from a photo or scan, and "
      "returns checked fields. ";
  if (roots.empty()) return what + "Send image_base64 from code: never type an image out.";
  return what + "Give image_path. image_base64 is for code only: never type an image out.";
}

OrderedJson input_schema(const ImageRoots& roots, hours max_retain) {
  OrderedJson schema = OrderedJson::parse(R"({
    "type": "object",
    "properties": {
      "image_path": {"type": "string"},
      "image_base64": {
        "type": "string",
        "description": "A JPEG, PNG, WebP, HEIC, BMP or TIFF file of up to 25 MiB, as base64 or a data: URL"
      },
      "mode": {
        "type": "string",
        "enum": ["full", "mrz"],
        "default": "full",
        "description": "Both read the machine readable zone alone"
      },
      "retain_hours": {
        "type": "integer",
        "minimum": 0,
        "description": "How long get_scan can fetch the result; 0 stores nothing"
      },
      "reference": {"type": "string", "maxLength": 128, "description": "Your own label, returned in meta"}
    },
    "additionalProperties": false
  })");
  OrderedJson& properties = schema["properties"];
  properties["retain_hours"]["maximum"] = max_retain.count();
  properties["retain_hours"]["default"] = default_retain(max_retain).count();
  if (roots.empty()) {
    properties.erase("image_path");
  } else {
    properties["image_path"]["description"] = "An image file on the server, inside " + roots.describe();
  }
  return schema;
}

Outcome<std::string> load_image(const Json& arguments, const RetakeRound& round, const ImageRoots& roots) {
  if (round.image_path && !roots.empty()) return roots.read(*round.image_path);
  if (arguments.contains("image_path"))
    return roots.read(arguments["image_path"].get_ref<const std::string&>());
  if (auto bytes = decode_base64_leniently(arguments["image_base64"].get_ref<const std::string&>())) {
    return std::move(*bytes);
  }
  return Failure{Failure::Code::kInvalidRequest,
                 "image_base64 is not valid base64: it is cut short, or has a character that base64 lacks."};
}

mcp::ToolOutcome scan_document(const mcp::ToolCall& call, ScanService& service, const ImageRoots& roots,
                               hours max_retain) {
  const Json& arguments = call.arguments;
  // Not a oneOf in the schema, because several model providers refuse one at its root.
  if (arguments.contains("image_base64") == arguments.contains("image_path")) {
    return Failure{Failure::Code::kInvalidRequest,
                   roots.empty() ? "Give image_base64. For image_path, start the server with --image-root."
                                 : "Give exactly one of image_path and image_base64."};
  }
  const RetakeRound round = RetakeRound::after(call.answer);
  Outcome<OrderedJson> outcome =
      service.scan({.front = [&] { return load_image(arguments, round, roots); },
                    .mode = arguments.value("mode", "full") == "mrz" ? ocr::Mode::kZone : ocr::Mode::kFull});
  if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;

  auto& result = std::get<OrderedJson>(outcome);
  result["meta"]["reference"] = mcp::member(arguments, "reference");
  if (!result["retake"].is_null()) {
    if (call.can_ask_user && round.may_ask()) return round.ask(result["retake"]["message"]);
    if (round.wish == RetakeRound::Wish::kDiscard) return summarised(std::move(result));
  }
  const hours lifetime(arguments.value("retain_hours", default_retain(max_retain).count()));
  return summarised(service.keep(std::move(result), lifetime));
}

}  // namespace

mcp::Tool scan_document_tool(ScanService& service, const ImageRoots& roots, hours max_retain) {
  return {.name = "scan_document",
          .title = "Scan an identity document",
          .description = description(roots),
          .annotations = {{"readOnlyHint", false},
                          {"destructiveHint", false},
                          {"idempotentHint", false},
                          {"openWorldHint", false}},
          .input_schema = input_schema(roots, max_retain),
          .output_schema = result_schema(),
          .form = retake_form(!roots.empty()),
          .handler = [&service, &roots, max_retain](const mcp::ToolCall& call) {
            return scan_document(call, service, roots, max_retain);
          }};
}

}  // namespace idlens::server
