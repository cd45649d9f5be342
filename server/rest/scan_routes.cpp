#include "server/rest/doccheap_keys.h"
#include "server/rest/rest.h"
#include "server/rest/scan_body.h"
#include "server/scan/result_schema.h"
#include "server/service/service.h"

namespace idlens::server::rest {
namespace {

using http::Request;
using http::Response;

Outcome<Response> respond(Outcome<OrderedJson> outcome, OrderedJson (*complete)(OrderedJson)) {
  if (const auto* failure = std::get_if<Failure>(&outcome)) return *failure;
  return Response{.body = to_text(complete(std::get<OrderedJson>(std::move(outcome))))};
}

Outcome<OrderedJson> create_scan(Request& request, ScanOrders& orders, const ScanBodyReader& reader) {
  const Outcome<ScanBody> read = reader.read(request);
  if (const auto* failure = std::get_if<Failure>(&read)) return *failure;
  const auto& body = std::get<ScanBody>(read);
  ScanOrder order = orders.order(request.caller(), body.images, body.options);
  order.idempotency_key = request.header("Idempotency-Key");
  const std::optional<std::string>& key = order.idempotency_key;
  if (key && (key->empty() || key->size() > kLongestIdempotencyKey))
    return Failure{Failure::Code::kValidationFailed, "Idempotency-Key must have 1 to 255 characters."};
  if (auto earlier = orders.find_earlier(order)) return std::move(*earlier);
  Outcome<OrderedJson> outcome = orders.read(order);
  auto* result = std::get_if<OrderedJson>(&outcome);
  return result != nullptr ? orders.finish(order, std::move(*result)) : outcome;
}

Outcome<OrderedJson> get_scan(const Request& request, KeptScans& scans) {
  const Outcome<KeptScan> scan = scans.get(request.caller(), request.id);
  if (const auto* failure = std::get_if<Failure>(&scan)) return *failure;
  return OrderedJson::parse(std::get<KeptScan>(scan).json);
}

Outcome<OrderedJson> list_scans(const Request& request, KeptScans& scans) {
  static const OrderedJson parameters = list_parameter_schemas();
  static const ObjectSchema schema({{"type", "object"}, {"properties", parameters}});
  if (request.caller().is_anonymous()) {
    return Failure{
        Failure::Code::kForbidden,
        "Scans are listed only for a caller with a credential. Make a key with idlens keys create."};
  }
  const Json query = typed_parameters(request.query, parameters);
  if (const auto fault = schema.find_fault(query)) return Failure{Failure::Code::kValidationFailed, *fault};
  return scans.list(request.caller(), query.value("cursor", ""), query.value("limit", kDefaultListLength));
}

Outcome<Response> delete_scan(const Request& request, KeptScans& scans) {
  if (const auto failure = scans.erase(request.caller(), request.id)) return *failure;
  return Response{.body = to_text({{"id", request.id}, {"deleted", true}})};
}

}  // namespace

http::Routes scan_routes(Service& service) {
  std::vector<std::string_view> body_types{http::kJsonType, kFormType};
  body_types.insert(body_types.end(), kFileTypes.begin(), kFileTypes.end());
  return {{.method = "POST",
           .path = "/v1/scans",
           .handler =
               [&service, reader = ScanBodyReader(service.orders.option_schemas())](Request& request) {
                 return respond(create_scan(request, service.orders, reader), scan_with_doccheap_keys);
               },
           .body_types = std::move(body_types)},
          {"GET", "/v1/scans",
           [&service](Request& request) {
             return respond(list_scans(request, service.scans), list_with_doccheap_keys);
           }},
          {"GET", "/v1/scans/{id}",
           [&service](Request& request) {
             return respond(get_scan(request, service.scans), scan_with_doccheap_keys);
           }},
          {"DELETE", "/v1/scans/{id}",
           [&service](Request& request) { return delete_scan(request, service.scans); }},
          {"GET", "/v1/usage", [&service](Request& request) {
             return respond(service.allowance.usage(request.caller()), usage_with_doccheap_keys);
           }}};
}

}  // namespace idlens::server::rest
