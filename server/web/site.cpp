#include "server/web/site.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "server/embedded_files.h"
#include "server/json.h"
#include "server/manual/manual.h"

namespace idlens::server::web {
namespace {

using http::Request;
using http::Response;

const char* type_of(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

Outcome<Response> file_response(std::string_view name, int status = 200) {
  for (const EmbeddedFile& file : web_files()) {
    if (file.name == name) return Response{status, std::string(file.bytes), type_of(name)};
  }
  return Failure{Failure::Code::kNotFound, "There is no such file."};
}

/// The page is the same for everyone, and holds nothing: its script signs in and asks about the upload.
Outcome<Response> capture_page(Uploads& uploads, const Request& request) {
  const Outcome<Caller> caller = request.identify();
  const Outcome<storage::Upload> upload = std::holds_alternative<Caller>(caller)
                                              ? uploads.find(std::get<Caller>(caller), request.id)
                                              : std::get<Failure>(caller);
  const auto* failure = std::get_if<Failure>(&upload);
  return file_response("capture.html", failure == nullptr ? 200 : kind_of(failure->code).http_status);
}

Outcome<Response> home_page(Request& request) {
  const std::string accepted = request.header("Accept").value_or("");
  if (accepted.find(http::kJsonType) >= accepted.find("text/html")) return file_response("index.html");
  return Response{.body = to_text({{"name", "idlens"},
                                   {"version", IDLENS_VERSION},
                                   {"transport", "streamable-http"},
                                   {"endpoint", "/mcp"},
                                   {"openapi", "/openapi.json"}})};
}

Outcome<Response> manual_page(Request& request) {
  for (const ManualPage& page : manual_pages()) {
    if (page.slug == request.id)
      return Response{.body = std::string(page.markdown), .type = "text/plain; charset=utf-8"};
  }
  return Failure{Failure::Code::kNotFound, "The manual has no such page."};
}

}  // namespace

http::Routes capture_routes(Uploads& uploads) {
  return {{.method = "GET",
           .path = kCapturePath + std::string("{id}"),
           .handler = [&uploads](Request& request) { return capture_page(uploads, request); },
           .is_public = true},
          {.method = "GET",
           .path = "/assets/{id}",
           .handler = [](Request& request) { return file_response(request.id); },
           .is_public = true}};
}

http::Routes home_routes() {
  return {{.method = "GET", .path = "/", .handler = home_page, .is_public = true},
          {.method = "GET", .path = "/docs/{id}", .handler = manual_page, .is_public = true}};
}

}  // namespace idlens::server::web
