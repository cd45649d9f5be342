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
      "Reads a passport, ID card, visa or licence from a photo or scan: its machine readable zone, printed "
      "fields and barcode, checked against each other. Send both sides of a card in one call. ";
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
        "description": "A JPEG, PNG, WebP, HEIC, BMP, TIFF or PDF file of up to 25 MiB, as base64 or a data: URL"
      },
      "back_image_path": {"type": "string", "description": "The other side of the same document"},
      "back_image_base64": {"type": "string", "description": "The other side of the same document"},
      "mode": {
        "type": "string",
        "enum": ["full", "mrz"],
        "default": "full",
        "description": "mrz reads the machine readable zone alone, and is faster"
      },
      "expect_country": {
        "type": "string",
        "minLength": 3,
        "maxLength": 3,
        "description": "The issuing state that you expect, such as DEU. Checked in authenticity"
      },
      "return_portrait": {
        "type": "boolean",
        "default": false,
        "description": "Adds the holder's photo as an image"
      },
      "return_document_crop": {
        "type": "boolean",
        "default": false,
        "description": "Adds the document, cut out and upright, as an image"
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
    properties.erase("back_image_path");
  } else {
    properties["image_path"]["description"] = "An image file on the server, inside " + roots.describe();
  }
  return schema;
}

/// The names under which one side's image may come.
struct ImageArguments {
  const char* image;
  const char* path;
  const char* base64;
};

constexpr ImageArguments kFront{"front", "image_path", "image_base64"};
constexpr ImageArguments kBack{"back", "back_image_path", "back_image_base64"};

Outcome<std::string> load_image(const ImageArguments& names, const Json& arguments, const RetakeRound& round,
                                const ImageRoots& roots) {
  const auto retaken = round.new_paths.find(names.image);
  if (retaken != round.new_paths.end() && !roots.empty()) return roots.read(retaken->second);
  if (arguments.contains(names.path)) return roots.read(arguments[names.path].get_ref<const std::string&>());
  if (auto bytes = decode_base64_leniently(arguments[names.base64].get_ref<const std::string&>())) {
    return std::move(*bytes);
  }
  return Failure{Failure::Code::kInvalidRequest,
                 std::string(names.base64) +
                     " is not valid base64: it is cut short, or has a character that base64 lacks."};
}

/// Not a oneOf in the schema, because several model providers refuse one at its root.
const char* fault_in_images_given(const Json& arguments, const ImageRoots& roots) {
  if (arguments.contains(kFront.base64) == arguments.contains(kFront.path)) {
    return roots.empty() ? "Give image_base64. For image_path, start the server with --image-root."
                         : "Give exactly one of image_path and image_base64.";
  }
  const bool has_two_backs = arguments.contains(kBack.base64) && arguments.contains(kBack.path);
  return has_two_backs ? "Give only one of back_image_path and back_image_base64." : nullptr;
}

ScanRequest request_for(const Json& arguments, const RetakeRound& round, const ImageRoots& roots) {
  ScanRequest request{.front = [&] { return load_image(kFront, arguments, round, roots); },
                      .mode = arguments.value("mode", "full") == "mrz" ? ocr::Mode::kZone : ocr::Mode::kFull,
                      .return_portrait = arguments.value("return_portrait", false),
                      .return_document_crop = arguments.value("return_document_crop", false)};
  if (arguments.contains(kBack.base64) || arguments.contains(kBack.path)) {
    request.back = [&] { return load_image(kBack, arguments, round, roots); };
  }
  if (arguments.contains("expect_country")) request.expect_country = arguments["expect_country"];
  return request;
}

mcp::ToolOutcome scan_document(const mcp::ToolCall& call, ScanService& service, const ImageRoots& roots,
                               hours max_retain) {
  const Json& arguments = call.arguments;
  if (const char* fault = fault_in_images_given(arguments, roots)) {
    return Failure{Failure::Code::kInvalidRequest, fault};
  }
  const RetakeRound round = RetakeRound::after(call.answer);
  const ScanRequest request = request_for(arguments, round, roots);
  Outcome<OrderedJson> outcome = service.scan(request);
  if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;

  auto& result = std::get<OrderedJson>(outcome);
  result["meta"]["reference"] = mcp::member(arguments, "reference");
  if (!result["retake"].is_null()) {
    if (call.can_ask_user && round.may_ask()) return round.ask(result["retake"]);
    if (round.wish == RetakeRound::Wish::kDiscard) return summarised(std::move(result), request);
  }
  const hours lifetime(arguments.value("retain_hours", default_retain(max_retain).count()));
  return summarised(service.keep(std::move(result), lifetime), request);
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
