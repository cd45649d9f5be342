#include "server/iso_time.h"
#include "server/rest/rest.h"
#include "server/tools/tools.h"
#include "server/web/site.h"

namespace idlens::server {
namespace {

mcp::ToolOutcome create_upload(const Caller& caller, const ToolContext& context) {
  const Outcome<std::string> site = context.site(caller);
  if (const auto* failure = std::get_if<Failure>(&site)) return *failure;
  const Outcome<storage::Upload> made = context.service.uploads.create(caller, "");
  if (const auto* failure = std::get_if<Failure>(&made)) return *failure;
  const auto& upload = std::get<storage::Upload>(made);
  const std::string url = std::get<std::string>(site) + rest::kUploadPath +
                          (caller.has_credential() ? context.service.uploads.ticket(upload.id) : upload.id);
  return mcp::ToolResult{
      "Run: curl -T FILE " + url +
          "\nWith no shell or no file, ask the user to open capture_url. Then call "
          "scan_document with upload_id.",
      to_text({{"upload_id", upload.id},
               {"upload_url", url},
               {"capture_url", std::get<std::string>(site) + web::kCapturePath + upload.id},
               {"expires_at", iso_time(upload.expires_at)}})};
}

}  // namespace

mcp::Tool create_upload_tool(const ToolContext& context) {
  return {.name = "create_upload",
          .title = "Create an upload",
          .description =
              "The way to scan a file on your side, or a photo that the user has yet to take. Gives a URL "
              "for curl -T, a camera page, and an upload_id for one scan_document call within 10 minutes.",
          .annotations = adds_only(false),
          .input_schema = schema::closed(),
          .output_schema = schema::closed(OrderedJson::parse(R"({
            "upload_id": {"type": "string"},
            "upload_url": {"type": "string"},
            "capture_url": {"type": "string"},
            "expires_at": {"type": "string"}
          })"),
                                          {"upload_id", "upload_url", "capture_url", "expires_at"}),
          .handler = [&context](const mcp::Call& call) { return create_upload(call.caller(), context); }};
}

}  // namespace idlens::server
