#include <csignal>
#include <cstdlib>
#include <iostream>

#include "ocr/decode/decode_memory.h"
#include "server/access/credentials.h"
#include "server/access/resource_metadata.h"
#include "server/cli/terminal.h"
#include "server/cli/with_service.h"
#include "server/http/listener.h"
#include "server/http/loopback.h"
#include "server/mcp/http_transport.h"
#include "server/rest/rest.h"
#include "server/telemetry/log.h"
#include "server/tools/tools.h"
#include "server/web/site.h"

namespace idlens::server {
namespace {

/// A few phone photos for each worker, so that the next is parsed while one is read.
constexpr std::size_t kBytesInFlightPerWorker = std::size_t{16} << 20;

/// Call before any thread starts: each inherits the mask, so the signals reach only the one that waits.
sigset_t block_stop_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGINT);
  ::sigaddset(&signals, SIGTERM);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

/// Whether other machines can call, directly or through a proxy.
bool is_exposed(const ServeCommand& command) {
  return !http::is_loopback_address(command.host) ||
         !(command.public_url.empty() || http::is_loopback_origin(command.public_url));
}

std::optional<TokenRules> token_rules(const ServeCommand& command, const std::string& site) {
  if (command.oauth_issuer.empty()) return std::nullopt;
  TokenRules rules{command.oauth_issuer, {site + "/mcp", site, site + "/"}, command.oauth_scope};
  if (!command.oauth_audience.empty()) rules.audiences = {command.oauth_audience};
  return rules;
}

void announce(const ServeCommand& command, const std::string& own_url, const std::string& site,
              bool needs_key) {
  OrderedJson server{{"type", "http"}, {"url", site + "/mcp"}};
  if (needs_key) server["headers"] = {{"Authorization", "Bearer YOUR_KEY"}};
  std::cout << "idlens is listening on " << own_url << "/mcp\nTo scan a document in your browser, open "
            << site << "/\n\nPaste this into your MCP client's configuration:\n\n"
            << OrderedJson{{"mcpServers", {{"idlens", server}}}}.dump(2) << "\n\n";
  if (command.options.image_roots.empty() && !is_exposed(command)) {
    std::cout << "To let an agent name files by path, add --image-root FOLDER to the serve command.\n";
  }
  std::cout.flush();
  const storage::StoreLocation& store = command.options.store;
  log_info("start", {{"version", IDLENS_VERSION},
                     {"url", own_url},
                     {"store", store.database_url.empty() ? store.data_dir.c_str() : "PostgreSQL"},
                     {"key_file", store.key_file.c_str()}});
}

int serve(const ServeCommand& command, Service& service, const sigset_t& stop_signals) {
  const storage::Result<bool> has_keys = service.store.keys.ever_had_one();
  if (const auto* error = std::get_if<storage::StoreError>(&has_keys)) return fail(error->message);
  if (is_exposed(command) && !std::get<bool>(has_keys) && command.oauth_issuer.empty()) {
    return fail(
        "With no credentials the server answers on loopback only. Before --host or --public-url, make a "
        "key with `idlens keys create NAME`, or give --oauth-issuer.");
  }
  if (!command.oauth_issuer.empty() && command.public_url.empty() && is_exposed(command)) {
    return fail("--oauth-issuer needs --public-url: it is the address that tokens are issued for.");
  }

  std::optional<http::TlsFiles> tls;
  if (!command.tls_cert.empty() || !command.tls_key.empty()) tls = {command.tls_cert, command.tls_key};
  http::Listener listener(kBytesInFlightPerWorker * command.options.workers, tls);
  const Outcome<std::string> bound = listener.bind(command.host, command.port);
  if (const auto* failure = std::get_if<Failure>(&bound)) return fail(failure->message);
  const std::string site = command.public_url.empty() ? std::get<std::string>(bound) : command.public_url;

  const std::optional<TokenRules> oauth = token_rules(command, site);
  Credentials credentials(service.store.keys,
                          oauth ? std::make_unique<TokenVerifier>(*oauth, storage::system_now) : nullptr,
                          std::get<bool>(has_keys));
  const ToolContext context{service};
  const mcp::Dispatcher dispatcher(mcp_application(context), {service.store.master_key, storage::system_now});
  http::Routes routes{mcp::http_route(dispatcher), rest::openapi_route(service)};
  for (const http::Routes& more :
       {rest::scan_routes(service), rest::upload_routes(service.uploads),
        web::capture_routes(service.uploads), web::home_routes(),
        rest::status_routes(
            service, [&] { return listener.open_connections(); }, command.metrics_key),
        oauth ? resource_metadata_routes(site, *oauth) : http::Routes()}) {
    routes.insert(routes.end(), more.begin(), more.end());
  }
  // The signal ends the wait below when listening has failed by itself.
  listener.serve(std::move(routes),
                 {.authenticate = std::bind_front(&Credentials::authenticate, &credentials),
                  .challenge = oauth ? oauth_challenge(site, *oauth) : "",
                  .public_url = command.public_url},
                 [] { ::kill(::getpid(), SIGTERM); });

  announce(command, std::get<std::string>(bound), site, std::get<bool>(has_keys) && !oauth);
  int signal = 0;
  ::sigwait(&stop_signals, &signal);
  log_info("stop");
  return listener.stop() ? EXIT_SUCCESS : fail("The server can no longer accept connections.");
}

}  // namespace

int run(const ServeCommand& command) {
  const sigset_t stop_signals = block_stop_signals();
  ocr::limit_decode_memory(std::int64_t{command.decode_mib} << 20, (command.options.workers + 1) / 2);
  return with_service(command.options,
                      [&](Service& service) { return serve(command, service, stop_signals); });
}

}  // namespace idlens::server
