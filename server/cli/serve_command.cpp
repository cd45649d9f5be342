// `serve` and `stdio`: the same service behind two transports.
#include <malloc.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "ocr/decode/decode_memory.h"
#include "server/cli/commands.h"
#include "server/http/listener.h"
#include "server/http/loopback.h"
#include "server/log.h"
#include "server/mcp/http_transport.h"
#include "server/mcp/stdio_transport.h"
#include "server/rest/rest.h"
#include "server/tools/tools.h"
#include "server/web/site.h"
#include "storage/store.h"
#include "storage/sweeper.h"

namespace idlens::server {
namespace {

constexpr std::chrono::seconds kSweepInterval{30};
/// A few phone photos for each worker, so that the next is parsed while one is read.
constexpr std::size_t kBytesInFlightPerWorker = std::size_t{16} << 20;

int fail(const std::string& message) {
  std::cerr << "idlens: " << message << '\n';
  return EXIT_FAILURE;
}

/// Fresh pages cost more than parsing what is put in them, so photo-sized blocks are kept for reuse. They
/// are kept in one arena, because an arena for each connection's thread would keep them many times over.
void tune_allocator() {
  ::mallopt(M_ARENA_MAX, 1);
  ::mallopt(M_MMAP_THRESHOLD, 16 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 48 << 20);
}

/// Call before any thread starts: each inherits the mask, so the signals reach only the one that waits.
sigset_t block_stop_signals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGINT);
  ::sigaddset(&signals, SIGTERM);
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

void log_sweep(const storage::Result<int>& erased) {
  if (const auto* error = std::get_if<storage::StoreError>(&erased)) {
    log_error(error->message);
  } else if (std::get<int>(erased) > 0) {
    log_info("Expired scans erased: " + std::to_string(std::get<int>(erased)));
  }
}

void announce(const ServerOptions& options, const std::string& site) {
  const std::string url = site + "/mcp";
  const OrderedJson configuration{{"mcpServers", {{"idlens", {{"type", "http"}, {"url", url}}}}}};
  std::cout << "idlens is listening on " << url << "\nTo scan a document in your browser, open " << site
            << "/\n\nPaste this into your MCP client's configuration:\n\n"
            << configuration.dump(2) << "\n\n";
  if (options.image_roots.empty()) {
    std::cout << "To let an agent name files by path, add --image-root FOLDER to the serve command.\n";
  }
  std::cout.flush();
}

/// Opens the store, and runs `body` with the service on it. `body` completes the context for its transport.
int with_service(const ServerOptions& options,
                 const std::function<int(ToolContext&, const mcp::RequestStateSealer&)>& body) {
  tune_allocator();
  const Outcome<ImageRoots> roots = ImageRoots::open(options.image_roots);
  if (const auto* failure = std::get_if<Failure>(&roots)) return fail(failure->message);
  auto opened = storage::open_store(options.store, storage::system_now);
  if (const auto* error = std::get_if<storage::StoreError>(&opened)) return fail(error->message);
  auto& store = std::get<storage::Store>(opened);

  ScanService service(store, storage::system_now, options.workers);
  ScanOrders orders(service, std::get<ImageRoots>(roots), std::chrono::hours(options.max_retain_hours));
  const std::jthread sweeper = storage::start_sweeper(store.scans, kSweepInterval, log_sweep);
  ToolContext context{service, orders, std::get<ImageRoots>(roots)};
  return body(context, mcp::RequestStateSealer(store.master_key, storage::system_now));
}

}  // namespace

int run(const ServeCommand& command) {
  if (!http::is_loopback_address(command.host)) {
    return fail("--host must be a loopback address such as 127.0.0.1: the server asks for no credentials.");
  }
  const sigset_t stop_signals = block_stop_signals();
  ocr::limit_decode_memory(std::int64_t{command.decode_mib} << 20, (command.options.workers + 1) / 2);
  const ServerOptions& options = command.options;
  return with_service(options, [&](ToolContext& context, const mcp::RequestStateSealer& sealer) {
    // A request may come before start() has returned the URL.
    std::promise<Outcome<std::string>> started;
    context.site = [site = started.get_future().share()] { return site.get(); };
    const mcp::Dispatcher dispatcher(mcp_application(context), sealer);
    http::Routes routes{mcp::http_route(dispatcher), web::home_route()};
    for (const http::Routes& more :
         {rest::routes(context.service, context.orders), web::upload_routes(context.service)}) {
      routes.insert(routes.end(), more.begin(), more.end());
    }
    std::optional<http::TlsFiles> tls;
    if (!command.tls_cert.empty() || !command.tls_key.empty()) tls = {command.tls_cert, command.tls_key};
    http::Listener listener(std::move(routes), kBytesInFlightPerWorker * options.workers, tls);
    // The signal ends the wait below when listening has failed by itself.
    started.set_value(listener.start(command.host, command.port, [] { ::kill(::getpid(), SIGTERM); }));
    const Outcome<std::string> site = context.site();
    if (const auto* failure = std::get_if<Failure>(&site)) return fail(failure->message);

    log_info("Scans are stored in " +
             (options.store.database_url.empty() ? options.store.data_dir.string() : "PostgreSQL") +
             ", sealed with " + options.store.key_file.string());
    announce(options, std::get<std::string>(site));
    int signal = 0;
    ::sigwait(&stop_signals, &signal);
    log_info("Stopping");
    return listener.stop() ? EXIT_SUCCESS : fail("The server can no longer accept connections.");
  });
}

int run(const StdioCommand& command) {
  return with_service(command.options, [](ToolContext& context, const mcp::RequestStateSealer& sealer) {
    // A port is opened only when an upload first needs one, and serves nothing else.
    http::Listener listener(web::upload_routes(context.service));
    const auto listen = [&] { return listener.start("127.0.0.1", 0); };
    context.site = [site = std::async(std::launch::deferred, listen).share()] { return site.get(); };
    context.may_list_scans = true;
    mcp::serve_stdio(mcp::Dispatcher(mcp_application(context), sealer), http::kMaxBodyBytes);
    return EXIT_SUCCESS;
  });
}

}  // namespace idlens::server
