#include "server/http/listener.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "server/http/guarded_server.h"
#include "server/http/routing.h"
#include "server/json.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

namespace idlens::server::http {
namespace {

/// Pages run their own files and nothing else, call this server alone, and cannot be framed.
constexpr const char* kContentPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

/// Repeats are joined (RFC 9110, 5.3), so that sending a header twice cannot make it count as absent.
HeaderSource headers_of(const httplib::Request& request) {
  return [&request](const char* name) -> std::optional<std::string> {
    std::optional<std::string> joined;
    for (auto [field, end] = request.headers.equal_range(name); field != end; ++field)
      joined = joined ? *joined + ", " + field->second : field->second;
    return joined;
  };
}

void write_response(Response answer, httplib::Response& response) {
  response.status = answer.status;
  if (answer.retry_after.count() > 0)
    response.set_header("Retry-After", std::to_string(answer.retry_after.count()));
  if (answer.body.empty()) return;
  response.body = std::move(answer.body);
  response.set_header("Content-Type", answer.type);
  if (std::string_view(answer.type) == kJsonType) return;
  response.set_header("Content-Security-Policy", kContentPolicy);
  response.set_header("Referrer-Policy", "no-referrer");
  response.set_header("X-Content-Type-Options", "nosniff");
}

}  // namespace

struct Listener::Site {
  Verdict judge(const httplib::Request& request) const;
  Outcome<Caller> identify(const Route& route, const httplib::Request& request) const;
  void answer(const Route& route, const std::optional<Caller>& caller, const httplib::Request& raw,
              std::string body, Peer& peer, httplib::Response& response) const;
  [[nodiscard]] Refusal refusal_of(const Failure& failure, const httplib::Request& request) const;
  void word(const Refusal& refusal, httplib::Response& response) const;
  void record(const httplib::Request& request, httplib::Response& response) const;

  Routes routes;
  Admission admission;
};

Verdict Listener::Site::judge(const httplib::Request& request) const {
  const HeaderSource header = headers_of(request);
  adopt_request_id(header("X-Request-Id").value_or(""));
  adopt_traceparent(header("traceparent").value_or(""));
  const std::size_t hosts = request.headers.count("Host");
  if (hosts > 1 || (hosts == 0 && request.version == "HTTP/1.1")) return malformed("Send one Host header.");
  if (const auto failure = admission.check_source(header)) return refusal_of(*failure, request);

  const Route* route = find_route(routes, request.method, request.path);
  if (route == nullptr) {
    const std::string methods = methods_of(routes, request.path);
    if (methods.empty())
      return Refusal{404, "not_found", "There is no such path. MCP is at /mcp, and REST at /v1/scans."};
    return Refusal{405, "method_not_allowed", "This path takes " + methods + ".", {{"Allow", methods}}};
  }

  std::optional<Caller> caller;
  if (!route->is_public) {
    Outcome<Caller> identified = identify(*route, request);
    if (const auto* failure = std::get_if<Failure>(&identified)) return refusal_of(*failure, request);
    caller = std::get<Caller>(std::move(identified));
    describe_request({{"caller", caller->name}});
  }
  ByteBudget::work_for(caller ? caller->owner : "");
  const auto is_sent = std::bind_front(is_of_type, header("Content-Type").value_or(""));
  if (request.method == "POST" && std::ranges::none_of(route->body_types, is_sent)) {
    return Refusal{415, "unsupported_media_type",
                   fmt::format("Content-Type must be {}.", fmt::join(route->body_types, " or "))};
  }
  return std::bind_front(&Site::answer, this, std::cref(*route), std::move(caller));
}

Outcome<Caller> Listener::Site::identify(const Route& route, const httplib::Request& request) const {
  const HeaderSource header = headers_of(request);
  if (route.caller_by_id && credential_of(header).empty()) {
    if (auto caller = route.caller_by_id(match(route, request.path).value_or(""))) return std::move(*caller);
  }
  return admission.identify(header);
}

void Listener::Site::answer(const Route& route, const std::optional<Caller>& caller,
                            const httplib::Request& raw, std::string body, Peer& peer,
                            httplib::Response& response) const {
  Request request{.id = std::string(match(route, raw.path).value_or("")),
                  .query = raw.params,
                  .header = headers_of(raw),
                  .body = std::move(body),
                  .peer = peer,
                  .admitted = caller,
                  .identify = [&] { return identify(route, raw); }};
  Outcome<Response> outcome = route.handler(request);
  if (auto* answered = std::get_if<Response>(&outcome)) return write_response(std::move(*answered), response);
  const Refusal refusal = refusal_of(std::get<Failure>(outcome), raw);
  response.status = refusal.status;
  response.headers.insert(refusal.headers.begin(), refusal.headers.end());
  word(refusal, response);
}

Refusal Listener::Site::refusal_of(const Failure& failure, const httplib::Request& request) const {
  const FailureKind& kind = kind_of(failure.code);
  Refusal refusal{kind.http_status, kind.name, failure.message};
  if (kind.passes_with_time())
    refusal.headers.emplace_back("Retry-After", std::to_string(failure.retry_after.count()));
  if (std::string challenge = admission.challenge_for(failure, headers_of(request)); !challenge.empty())
    refusal.headers.emplace_back("WWW-Authenticate", std::move(challenge));
  return refusal;
}

void Listener::Site::word(const Refusal& refusal, httplib::Response& response) const {
  describe_request({{"error", refusal.code}});
  const OrderedJson error{
      {"code", refusal.code},
      {"message", refusal.message},
      {"docs_url",
       (admission.public_url.empty() ? admission.own_url : admission.public_url) + "/docs/errors"},
      {"request_id", request_id()},
      {"event_id", nullptr}};
  response.set_content(to_text({{"error", error}}), kJsonType);
}

/// The route's pattern stands for the path, which may hold a scan's id or anything else.
void Listener::Site::record(const httplib::Request& request, httplib::Response& response) const {
  response.set_header("X-Request-Id", std::string(request_id()));
  const Route* route = find_route(routes, request.method, request.path);
  const std::string_view method = route != nullptr ? route->method : "other";
  const std::string_view path = route != nullptr ? std::string_view(route->path) : "other";
  metrics::count_request(method, path, response.status, request_age());
  // Probes would be most of the log.
  if (route != nullptr && route->is_public && response.status == 200) return;
  end_request({{"method", method}, {"route", path}, {"status", std::int64_t{response.status}}});
}

Listener::Listener(std::size_t bytes_in_flight, std::optional<TlsFiles> tls)
    : site_(std::make_unique<Site>()) {
  Callbacks callbacks{
      .gate = std::bind_front(&Site::judge, site_.get()),
      .word_refusal = std::bind_front(&Site::word, site_.get()),
      .on_start = begin_request,
      .on_stream = [](httplib::Headers& headers) { headers.emplace("X-Request-Id", request_id()); },
      .on_answer = std::bind_front(&Site::record, site_.get())};
  server_ = std::make_unique<GuardedServer>(Limits{.bytes_in_flight = bytes_in_flight}, std::move(callbacks),
                                            std::move(tls));
}

Listener::~Listener() { stop(); }

Outcome<std::string> Listener::bind(const std::string& host, int port) {
  Outcome<std::string> url = server_->bind(host, port);
  if (const auto* bound = std::get_if<std::string>(&url)) site_->admission.own_url = *bound;
  return url;
}

void Listener::serve(Routes routes, Admission admission, const std::function<void()>& on_end) {
  site_->routes = std::move(routes);
  admission.own_url = site_->admission.own_url;
  site_->admission = std::move(admission);
  listening_ = std::async(std::launch::async, [this, on_end] {
    const bool stopped_on_request = server_->listen_after_bind();
    on_end();
    return stopped_on_request;
  });
}

std::size_t Listener::open_connections() const { return server_->open_connections(); }

bool Listener::stop() {
  server_->stop_listening();
  return !listening_.valid() || listening_.get();
}

}  // namespace idlens::server::http
