// One MCP message in, one out, in any revision, with no transport and no application in sight.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "server/mcp/mirrored_headers.h"
#include "server/mcp/prompts.h"
#include "server/mcp/resources.h"
#include "server/mcp/toolbox.h"

namespace idlens::server::mcp {

/// All that a server offers.
struct Application {
  std::string name;
  std::string version;
  std::string instructions;
  std::vector<Tool> tools;
  std::vector<Resource> resources;
  std::vector<ResourceTemplate> resource_templates;
  std::vector<Prompt> prompts;
  std::size_t page_size = 50;
};

/// What a legacy client has said earlier, on a transport that has one client.
struct Session {
  std::mutex mutex;
  std::optional<Revision> revision;
  Json capabilities = Json::object();
  Watched watched;
};

/// HTTP has headers and no session. stdio has a session and no headers.
struct Transport {
  Channel& channel;
  const Caller& caller;
  const MirroredHeaders* headers = nullptr;
  Session* session = nullptr;
};

struct Reply {
  int http_status;
  std::string body;  ///< Empty for a notification, and for a request that was cancelled.
  std::chrono::seconds retry_after{};
};

/// `id` is left out unless it is a valid one.
Reply error_reply(const Json& id, const RpcError& error);

/// Any thread may use it.
class Dispatcher {
 public:
  Dispatcher(Application application, RequestStateSealer sealer);

  /// `message` is what parse_json() made of the text.
  [[nodiscard]] Reply handle(const Outcome<Json>& message, const Transport& transport) const;
  /// The notifications that a legacy subscriber is due. Call it every kWatchInterval.
  [[nodiscard]] std::vector<std::string> take_news(Session& session, const Caller& caller) const;

 private:
  [[nodiscard]] Reply handle_batch(const Json& batch, const Transport& transport) const;
  [[nodiscard]] Reply handle_one(const Json& message, const Transport& transport) const;
  [[nodiscard]] MethodOutcome run(const std::string& method, const Request& request, Session* session) const;
  [[nodiscard]] MethodOutcome initialize(const Request& request, Session* session) const;
  [[nodiscard]] MethodOutcome complete(const Request& request) const;
  [[nodiscard]] Reply result_reply(const Request& request, Result result) const;

  OrderedJson info_;
  std::string instructions_;
  Toolbox tools_;
  Resources resources_;
  Prompts prompts_;
  RequestStateSealer sealer_;
};

}  // namespace idlens::server::mcp
