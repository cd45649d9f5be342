#include "server/http/admission.h"
#include "server/http/loopback.h"
#include "server/rest/rest.h"
#include "server/service/service.h"
#include "server/service/store_failure.h"
#include "server/telemetry/metrics.h"

namespace idlens::server::rest {
namespace {

using http::Request;
using http::Response;

std::optional<Failure> check_ready(Service& service, const Request& request) {
  if (request.peer.is_server_stopping())
    return Failure{Failure::Code::kUnavailable, "The server is stopping."};
  std::optional<Failure> failure = failure_from(service.store.check_health());
  if (failure) failure->code = Failure::Code::kUnavailable;
  return failure;
}

/// The metrics count every caller's scans, so a customer's key is not enough.
bool may_read_metrics(const Request& request, const std::string& metrics_key) {
  if (!metrics_key.empty()) return request.caller().name == "key:" + metrics_key;
  return http::is_loopback_address(request.peer.address()) && http::comes_from_this_machine(request.header);
}

}  // namespace

http::Routes status_routes(Service& service, std::function<std::size_t()> open_connections,
                           const std::string& metrics_key) {
  const auto ready = [&service](Request& request) -> Outcome<Response> {
    if (const auto failure = check_ready(service, request)) return *failure;
    return Response{.body = R"({"status":"ready"})"};
  };
  const auto metrics = [&service, metrics_key, open_connections = std::move(open_connections)](
                           Request& request) -> Outcome<Response> {
    if (!may_read_metrics(request, metrics_key)) {
      return Failure{Failure::Code::kForbidden,
                     "The metrics are for the key that --metrics-key names, or else for this machine."};
    }
    return Response{.body = metrics::exposition({.is_ready = !check_ready(service, request),
                                                 .workers = service.readers.count(),
                                                 .scans_waiting = service.readers.waiting(),
                                                 .connections = open_connections()}),
                    .type = "text/plain; version=0.0.4; charset=utf-8"};
  };
  return {{.method = "GET",
           .path = "/healthz",
           .handler = [](Request&) { return Response{.body = R"({"status":"ok"})"}; },
           .is_public = true},
          {.method = "GET", .path = "/readyz", .handler = ready, .is_public = true},
          {"GET", "/metrics", metrics}};
}

}  // namespace idlens::server::rest
