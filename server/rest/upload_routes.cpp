#include <nlohmann/json.hpp>

#include "server/json.h"
#include "server/rest/rest.h"
#include "server/service/uploads.h"

namespace idlens::server::rest {
namespace {

using http::Request;
using http::Response;

Outcome<Response> upload_state(Uploads& uploads, const Caller& caller, const std::string& id) {
  const Outcome<storage::Upload> found = uploads.find(caller, id);
  if (const auto* failure = std::get_if<Failure>(&found)) return *failure;
  const auto& upload = std::get<storage::Upload>(found);
  return Response{.body =
                      to_text({{"upload_id", id},
                               {"has_file", upload.has_file},
                               {"advice", upload.note.empty() ? OrderedJson() : OrderedJson(upload.note)}})};
}

Outcome<Response> done(const std::optional<Failure>& failure, std::string_view id, const char* what) {
  if (failure) return *failure;
  return Response{.body = to_text({{"upload_id", id}, {what, true}})};
}

}  // namespace

http::Routes upload_routes(Uploads& uploads) {
  const std::string upload = kUploadPath + std::string("{id}");
  return {{.method = "PUT",
           .path = upload,
           .handler =
               [&uploads](Request& request) {
                 const std::string_view id = Uploads::id_in(request.id);
                 return done(uploads.fill(request.caller(), id, request.body), id, "has_file");
               },
           .caller_by_id = [&uploads](std::string_view ticket) { return uploads.maker_of(ticket); }},
          {"GET", upload,
           [&uploads](Request& request) { return upload_state(uploads, request.caller(), request.id); }},
          {"DELETE", upload, [&uploads](Request& request) {
             return done(uploads.erase(request.caller(), request.id), request.id, "deleted");
           }}};
}

}  // namespace idlens::server::rest
