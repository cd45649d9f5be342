#include "server/rest/doccheap_keys.h"
#include "server/rest/rest.h"
#include "server/rest/scan_body.h"
#include "server/scan/result_schema.h"
#include "server/schema.h"
#include "server/service/service.h"

namespace idlens::server::rest {
namespace {

/// What is not made from the schemas that the server itself checks requests with.
constexpr const char* kOutline = R"json({
  "openapi": "3.1.0",
  "info": {
    "title": "idlens",
    "summary": "Turns a photo of a passport, ID card, visa or licence into checked fields.",
    "version": ")json" IDLENS_VERSION R"json("
  },
  "servers": [{"url": "/"}],
  "security": [{"bearer": []}, {"header_key": []}],
  "paths": {},
  "components": {
    "securitySchemes": {
      "bearer": {"type": "http", "scheme": "bearer", "description": "An API key or an OAuth access token"},
      "header_key": {"type": "apiKey", "in": "header", "name": "X-Doc-Cheap-Api-Key"}
    },
    "responses": {
      "Error": {
        "description": "A failure. /docs/errors explains each code.",
        "headers": {
          "Retry-After": {"description": "With 429 and 503: seconds to wait", "schema": {"type": "integer"}}
        },
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
      }
    },
    "schemas": {}
  }
})json";

OrderedJson other_schemas() {
  using namespace schema;
  const OrderedJson text = of_type("string");
  const OrderedJson yes{{"const", true}};
  const OrderedJson error = record({{"code", text},
                                    {"message", text},
                                    {"docs_url", text},
                                    {"request_id", text},
                                    {"event_id", of_type("null")}});
  return {
      {"Deletion", record({{"id", text}, {"deleted", yes}})},
      {"Upload", record({{"upload_id", text}, {"has_file", of_type("boolean")}, {"advice", or_null(text)}})},
      {"UploadFilled", record({{"upload_id", text}, {"has_file", yes}})},
      {"UploadDeletion", record({{"upload_id", text}, {"deleted", yes}})},
      {"Status", record({{"status", text}})},
      {"Error", record({{"error", error}})}};
}

OrderedJson operation(const char* name, const char* summary, const std::string& answer) {
  const OrderedJson schema{{"$ref", "#/components/schemas/" + answer}};
  return {{"operationId", name},
          {"summary", summary},
          {"responses",
           {{"200", {{"description", answer}, {"content", {{http::kJsonType, {{"schema", schema}}}}}}},
            {"default", {{"$ref", "#/components/responses/Error"}}}}}};
}

OrderedJson parameters(const OrderedJson& schemas, const std::string& place) {
  OrderedJson list = OrderedJson::array();
  for (const auto& [name, schema] : schemas.items())
    list.push_back({{"name", name}, {"in", place}, {"required", place == "path"}, {"schema", schema}});
  return list;
}

OrderedJson body_of(const OrderedJson& content) { return {{"required", true}, {"content", content}}; }

OrderedJson create_scan(const OrderedJson& scan_options) {
  OrderedJson create = operation("createScan", "Reads a document, and stores the result", "Scan");
  const OrderedJson options = parameter_schemas(scan_options);
  create["parameters"] = parameters(options, "query");
  create["parameters"].push_back(
      parameters({{"Idempotency-Key", idempotency_key_schema()}}, "header").front());

  const OrderedJson file{{"type", "string"}, {"format", "binary"}};
  OrderedJson form{{"type", "object"}, {"properties", {{"image", file}, {"back_image", file}}}};
  form["properties"].update(options);
  form["required"].push_back("image");
  OrderedJson content{{http::kJsonType, {{"schema", json_body_schema(scan_options)}}},
                      {kFormType, {{"schema", form}}}};
  for (const char* type : kFileTypes) content[type] = {{"schema", file}};
  create["requestBody"] = body_of(content);
  return create;
}

OrderedJson openapi_document(const OrderedJson& scan_options) {
  OrderedJson document = OrderedJson::parse(kOutline);
  document["components"]["schemas"] = schemas_with_doccheap_keys();
  document["components"]["schemas"].update(other_schemas());

  const OrderedJson id = parameters({{"id", {{"type", "string"}}}}, "path");
  OrderedJson& paths = document["paths"];
  paths["/v1/scans"] = {
      {"post", create_scan(scan_options)},
      {"get", operation("listScans", "Lists the caller's scans, the latest first", "ScanList")}};
  paths["/v1/scans"]["get"]["parameters"] = parameters(list_parameter_schemas(), "query");
  paths["/v1/scans/{id}"] = {
      {"parameters", id},
      {"get", operation("getScan", "Returns a stored result, without images", "Scan")},
      {"delete", operation("deleteScan", "Erases a stored result for good", "Deletion")}};
  paths["/v1/usage"]["get"] = operation("getUsage", "Counts the caller's scans this month", "Usage");
  paths["/v1/uploads/{id}"] = {
      {"parameters", id},
      {"put", operation("fillUpload", "Sends the file of an upload that create_upload made", "UploadFilled")},
      {"get", operation("getUpload", "Says whether an upload has its file", "Upload")},
      {"delete", operation("deleteUpload", "Drops an upload", "UploadDeletion")}};
  paths["/v1/uploads/{id}"]["put"]["requestBody"] =
      body_of({{"application/octet-stream", OrderedJson::object()}});
  paths["/healthz"]["get"] = operation("getHealth", "Answers while the process runs", "Status");
  paths["/readyz"]["get"] = operation("getReadiness", "Answers 200 while a scan can be stored", "Status");
  for (const char* open : {"/healthz", "/readyz"}) paths[open]["get"]["security"] = OrderedJson::array();
  return document;
}

}  // namespace

http::Route openapi_route(const Service& service) {
  return {.method = "GET",
          .path = "/openapi.json",
          .handler =
              [&service](http::Request&) {
                return http::Response{.body = to_text(openapi_document(service.orders.option_schemas()))};
              },
          .is_public = true};
}

}  // namespace idlens::server::rest
