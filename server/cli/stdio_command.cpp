#include <cstdlib>

#include "server/cli/with_service.h"
#include "server/http/listener.h"
#include "server/mcp/stdio_transport.h"
#include "server/rest/rest.h"
#include "server/tools/tools.h"
#include "server/web/site.h"

namespace idlens::server {

int run(const StdioCommand& command) {
  return with_service(command.options, [](Service& service) {
    // A port is opened only when an upload first needs one, and serves nothing else.
    http::Listener listener;
    const auto listen = [&] {
      Outcome<std::string> url = listener.bind("127.0.0.1", 0);
      http::Routes routes = rest::upload_routes(service.uploads);
      std::ranges::move(web::capture_routes(service.uploads), std::back_inserter(routes));
      if (std::holds_alternative<std::string>(url)) listener.serve(std::move(routes));
      return url;
    };
    const std::shared_future<Outcome<std::string>> site = std::async(std::launch::deferred, listen);
    const ToolContext context{service, [&site](const Caller&) { return site.get(); }};
    mcp::serve_stdio(
        mcp::Dispatcher(mcp_application(context), {service.store.master_key, storage::system_now}),
        http::kMaxBodyBytes);
    return EXIT_SUCCESS;
  });
}

}  // namespace idlens::server
