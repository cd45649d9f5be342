#include "server/rest/rest.h"

#include <nlohmann/json.hpp>

#include "server/json_parser.h"
#include "server/mcp/object_schema.h"

namespace idlens::server::rest {
namespace {

using http::Request;
using http::Response;

constexpr std::size_t kMaxKeyBytes = 255;

Response respond(const Outcome<OrderedJson>& outcome) {
  if (const auto* failure = std::get_if<Failure>(&outcome)) return http::error_response(*failure);
  return {.body = to_text(std::get<OrderedJson>(outcome))};
}

Response invalid(const std::string& message) {
  return http::error_response(422, "validation_failed", message);
}

struct BodySchemas {
  mcp::ObjectSchema body;
  mcp::ObjectSchema options;
};

BodySchemas body_schemas(OrderedJson options) {
  const auto closed = [](const OrderedJson& properties) {
    return OrderedJson{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
  };
  OrderedJson body = closed({{"image", {{"type", "string"}}},
                             {"back_image", {{"type", "string"}}},
                             {"reference", options["reference"]},
                             {"options", {{"type", "object"}}}});
  body["required"].push_back("image");
  options.erase("reference");
  options["date_format"]["enum"].push_back("iso");
  return {mcp::ObjectSchema(body), mcp::ObjectSchema(closed(options))};
}

Response create_scan(Request& request, ScanOrders& orders, const BodySchemas& schemas) {
  const Outcome<Json> parsed = parse_json(std::move(request.body));
  if (const auto* failure = std::get_if<Failure>(&parsed)) return http::error_response(*failure);
  const auto& body = std::get<Json>(parsed);
  if (const auto fault = schemas.body.find_fault(body)) return invalid(*fault);
  Json options = body.value("options", Json::object());
  if (const auto fault = schemas.options.find_fault(options)) return invalid("In options: " + *fault);
  options.emplace("return_portrait", true);
  if (body.contains("reference")) options["reference"] = body["reference"];

  std::vector<ImageInput> images;
  for (const char* name : {"image", "back_image"}) {
    if (body.contains(name))
      images.push_back({ImageInput::Way::kBase64, body[name].get_ref<const std::string&>(), name});
  }
  ScanOrder order = orders.order(std::move(images), options);
  if (const std::optional<std::string> key = request.header("Idempotency-Key")) {
    if (key->empty() || key->size() > kMaxKeyBytes)
      return invalid("Idempotency-Key must have 1 to 255 characters.");
    if (const auto earlier = orders.find_earlier(order, *key)) return respond(*earlier);
  }
  Outcome<OrderedJson> outcome = orders.read(order);
  auto* result = std::get_if<OrderedJson>(&outcome);
  return respond(result != nullptr ? orders.finish(order, std::move(*result)) : outcome);
}

}  // namespace

http::Routes routes(ScanService& service, ScanOrders& orders) {
  return {{"POST", "/v1/scans",
           [&orders, schemas = body_schemas(orders.option_schemas())](Request& request) {
             return create_scan(request, orders, schemas);
           }},
          {"GET", "/v1/scans/{id}",
           [&service](Request& request) {
             const Outcome<std::string> scan = service.get(request.id);
             if (const auto* failure = std::get_if<Failure>(&scan)) return http::error_response(*failure);
             return Response{.body = std::get<std::string>(scan)};
           }},
          {"DELETE", "/v1/scans/{id}",
           [&service](Request& request) {
             if (const auto failure = service.erase(request.id)) return http::error_response(*failure);
             return Response{.body = to_text({{"id", request.id}, {"deleted", true}})};
           }},
          {"GET", "/healthz", [](Request&) { return Response{.body = R"({"status":"ok"})"}; }},
          {"GET", "/readyz", [&service](Request&) {
             const std::optional<Failure> failure = service.check_ready();
             if (failure) return http::error_response(503, code_name(failure->code), failure->message);
             return Response{.body = R"({"status":"ready"})"};
           }}};
}

}  // namespace idlens::server::rest
