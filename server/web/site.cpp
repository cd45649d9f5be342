#include "server/web/site.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "server/embedded_files.h"

namespace idlens::server::web {
namespace {

using http::Request;
using http::Response;

const char* type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

Response file_response(std::string_view name, int status = 200) {
  for (const EmbeddedFile& file : web_files()) {
    if (file.name == name) return {status, std::string(file.bytes), type_of(name)};
  }
  return http::error_response(404, "not_found", "There is no such file.");
}

Response upload_state(ScanService& service, const std::string& id) {
  const Outcome<storage::Upload> found = service.find_upload(id);
  if (const auto* failure = std::get_if<Failure>(&found)) return http::error_response(*failure);
  const auto& upload = std::get<storage::Upload>(found);
  return {.body = to_text({{"upload_id", id},
                           {"has_file", upload.has_file},
                           {"advice", upload.note.empty() ? OrderedJson() : OrderedJson(upload.note)}})};
}

Response done(const std::optional<Failure>& failure, const std::string& id, const char* what) {
  return failure ? http::error_response(*failure)
                 : Response{.body = to_text({{"upload_id", id}, {what, true}})};
}

}  // namespace

http::Routes upload_routes(ScanService& service) {
  const std::string upload = kUploadPath + std::string("{id}");
  return {{"PUT", upload,
           [&service](Request& request) {
             return done(service.fill_upload(request.id, request.body), request.id, "has_file");
           }},
          {"GET", upload, [&service](Request& request) { return upload_state(service, request.id); }},
          {"DELETE", upload,
           [&service](Request& request) {
             return done(service.erase_upload(request.id), request.id, "deleted");
           }},
          {"GET", kCapturePath + std::string("{id}"),
           [&service](Request& request) {
             return file_response("capture.html", upload_state(service, request.id).status);
           }},
          {"GET", "/assets/{id}", [](Request& request) { return file_response(request.id); }}};
}

http::Route home_route() {
  return {"GET", "/", [](Request& request) {
            const std::string accepted = request.header("Accept").value_or("");
            if (accepted.find(http::kJsonType) >= accepted.find("text/html"))
              return file_response("index.html");
            return Response{.body = to_text({{"name", "idlens"},
                                             {"version", IDLENS_VERSION},
                                             {"transport", "streamable-http"},
                                             {"endpoint", "/mcp"}})};
          }};
}

}  // namespace idlens::server::web
