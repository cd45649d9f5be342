// The HTTP interface for programs that do not speak MCP. The service must outlive the routes.
#pragma once

#include <functional>

#include "server/http/route.h"

namespace idlens::server {
struct Service;
class Uploads;
}  // namespace idlens::server

namespace idlens::server::rest {

/// /v1/scans and /v1/usage.
http::Routes scan_routes(Service& service);

/// An upload's id or ticket follows it.
inline constexpr const char* kUploadPath = "/v1/uploads/";

http::Routes upload_routes(Uploads& uploads);

/// /healthz, /readyz and /metrics. With no `metrics_key`, any caller on this machine may read the metrics.
http::Routes status_routes(Service& service, std::function<std::size_t()> open_connections,
                           const std::string& metrics_key);

/// /openapi.json, which describes those routes.
http::Route openapi_route(const Service& service);

}  // namespace idlens::server::rest
