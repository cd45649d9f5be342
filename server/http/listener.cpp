#include "server/http/listener.h"

#include <strings.h>

#include "server/http/guarded_server.h"
#include "server/http/loopback.h"

namespace idlens::server::http {
namespace {

/// Pages run their own files and nothing else, call this server alone, and cannot be framed.
constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob: "
    "data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

std::optional<std::string> single_header(const httplib::Request& request, const std::string& name) {
  if (request.get_header_value_count(name) != 1) return std::nullopt;
  return request.get_header_value(name);
}

bool has_json_type(const httplib::Request& request) {
  const std::string type = request.get_header_value("Content-Type");
  return ::strcasecmp(type.substr(0, type.find_first_of("; ")).c_str(), kJsonType) == 0;
}

/// What stands for {id}, if the path is the route's. httplib's own routes are regular expressions, which a
/// long path can make overflow the stack.
std::optional<std::string_view> match(const Route& route, std::string_view path) {
  const std::size_t brace = route.path.find('{');
  if (brace == std::string::npos)
    return path == route.path ? std::optional<std::string_view>("") : std::nullopt;
  const bool fits = path.size() > brace && path.compare(0, brace, route.path, 0, brace) == 0 &&
                    path.find('/', brace) == std::string_view::npos;
  return fits ? std::optional(path.substr(brace)) : std::nullopt;
}

const Route* find_route(const Routes& routes, const httplib::Request& request) {
  const std::string_view method = request.method == "HEAD" ? "GET" : std::string_view(request.method);
  for (const Route& route : routes) {
    if (route.method == method && match(route, request.path)) return &route;
  }
  return nullptr;
}

Refusal no_route(const Routes& routes, const std::string& path) {
  std::string methods;
  for (const Route& route : routes) {
    if (!match(route, path)) continue;
    methods +=
        (methods.empty() ? "" : ", ") + std::string(route.method == "GET" ? "GET, HEAD" : route.method);
  }
  if (methods.empty()) return {404, "not_found", "There is no such path. MCP is at POST /mcp."};
  return {405, "method_not_allowed", "This path takes " + methods + ".", {{"Allow", methods}}};
}

std::optional<Refusal> gate(const Routes& routes, const httplib::Request& request) {
  if (!is_loopback_host(single_header(request, "Host").value_or(""))) {
    return Refusal{403, "forbidden", "The Host header must name localhost or a loopback address."};
  }
  if (request.has_header("Origin") && !is_loopback_origin(single_header(request, "Origin").value_or(""))) {
    return Refusal{403, "forbidden", "This Origin is not allowed: only pages on this machine may call."};
  }
  if (find_route(routes, request) == nullptr) return no_route(routes, request.path);
  if (request.method == "POST" && !has_json_type(request)) {
    return Refusal{415, "unsupported_media_type", "Content-Type must be application/json."};
  }
  return std::nullopt;
}

void word_refusal(const Refusal& refusal, httplib::Response& response) {
  response.set_content(error_response(refusal.status, refusal.code, refusal.message).body, kJsonType);
}

void answer(const Route& route, const httplib::Request& raw, std::string body, Peer& peer,
            httplib::Response& response) {
  Request request{std::string(match(route, raw.path).value_or("")), std::move(body),
                  [&](const char* name) { return single_header(raw, name); }, peer};
  Response answered = route.handler(request);
  response.status = answered.status;
  if (answered.body.empty()) return;
  response.body = std::move(answered.body);
  response.set_header("Content-Type", answered.type);
  if (std::string_view(answered.type) == kJsonType) return;
  response.set_header("Content-Security-Policy", kContentPolicy);
  response.set_header("Referrer-Policy", "no-referrer");
  response.set_header("X-Content-Type-Options", "nosniff");
}

}  // namespace

Listener::Listener(Routes routes, std::size_t bytes_in_flight, std::optional<TlsFiles> tls)
    : routes_(std::move(routes)) {
  const auto judge = [this](const httplib::Request& request) -> Verdict {
    if (auto refusal = gate(routes_, request)) return *refusal;
    return std::bind_front(answer, std::cref(*find_route(routes_, request)));
  };
  server_ =
      std::make_unique<GuardedServer>(Limits{.bytes_in_flight = std::max(kMaxBodyBytes, bytes_in_flight)},
                                      Callbacks{judge, word_refusal}, std::move(tls));
}

Listener::~Listener() { stop(); }

Outcome<std::string> Listener::start(const std::string& host, int port, const std::function<void()>& on_end) {
  Outcome<std::string> url = server_->bind(host, port);
  if (std::holds_alternative<Failure>(url)) return url;
  listening_ = std::async(std::launch::async, [this, on_end] {
    const bool stopped_on_request = server_->listen_after_bind();
    on_end();
    return stopped_on_request;
  });
  return url;
}

std::size_t Listener::open_connections() const { return server_->open_connections(); }

bool Listener::stop() {
  server_->stop_listening();
  return !listening_.valid() || listening_.get();
}

}  // namespace idlens::server::http
