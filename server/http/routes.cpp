#include "server/http/routes.h"

#include <strings.h>

#include "server/http/loopback.h"
#include "server/json_parser.h"

namespace idlens::server::http {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kJsonType = "application/json";

std::optional<std::string> single_header(const Request& request, const std::string& name) {
  if (request.get_header_value_count(name) != 1) return std::nullopt;
  return request.get_header_value(name);
}

bool has_json_type(const Request& request) {
  const std::string type = request.get_header_value("Content-Type");
  return ::strcasecmp(type.substr(0, type.find_first_of("; ")).c_str(), kJsonType) == 0;
}

std::optional<Refusal> gate(const Request& request) {
  if (!is_loopback_host(single_header(request, "Host").value_or(""))) {
    return Refusal{403, "forbidden", "The Host header must name localhost or a loopback address."};
  }
  if (request.has_header("Origin") && !is_loopback_origin(single_header(request, "Origin").value_or(""))) {
    return Refusal{403, "forbidden", "This Origin is not allowed: only pages on this machine may call."};
  }
  if (request.path == "/healthz" || request.path == "/readyz") {
    if (request.method == "GET" || request.method == "HEAD") return std::nullopt;
    return Refusal{405, "method_not_allowed", "This path takes GET.", "GET, HEAD"};
  }
  if (request.path != "/mcp") return Refusal{404, "not_found", "There is no such path. MCP is at POST /mcp."};
  if (request.method != "POST") return Refusal{405, "method_not_allowed", "This path takes POST.", "POST"};
  if (!has_json_type(request)) {
    return Refusal{415, "unsupported_media_type", "Content-Type must be application/json."};
  }
  return std::nullopt;
}

void answer_mcp(const mcp::Dispatcher& dispatcher, const Request& request, Response& response) {
  std::optional<std::string> body = GuardedServer::read_body(response, kJsonPadding);
  if (!body) return;
  const mcp::MirroredHeaders headers{single_header(request, "MCP-Protocol-Version"),
                                     single_header(request, "Mcp-Method"),
                                     single_header(request, "Mcp-Name")};
  const mcp::Reply reply = dispatcher.handle(std::move(*body), headers);
  response.status = reply.http_status;
  if (!reply.body.empty()) response.set_content(reply.body, kJsonType);
}

}  // namespace

std::unique_ptr<GuardedServer> make_server(const Limits& limits, const mcp::Dispatcher& dispatcher,
                                           ScanService& service) {
  auto server = std::make_unique<GuardedServer>(limits, gate);
  // Taking a ContentReader is how a handler tells httplib to leave the body alone.
  server->Post("/mcp",
               [&dispatcher](const Request& request, Response& response, const httplib::ContentReader&) {
                 answer_mcp(dispatcher, request, response);
               });
  server->Get("/healthz", [](const Request&, Response& response) {
    response.set_content(R"({"status":"ok"})", kJsonType);
  });
  server->Get("/readyz", [&service](const Request&, Response& response) {
    if (const std::optional<Failure> failure = service.check_ready()) {
      refuse(response, {503, code_name(failure->code), failure->message});
    } else {
      response.set_content(R"({"status":"ready"})", kJsonType);
    }
  });
  return server;
}

}  // namespace idlens::server::http
