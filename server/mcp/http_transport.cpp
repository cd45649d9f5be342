#include "server/mcp/http_transport.h"

#include "server/json_parser.h"
#include "server/mcp/dispatcher.h"

namespace idlens::server::mcp {
namespace {

class EventStream final : public Channel {
 public:
  explicit EventStream(const http::Request& request) : request_(request) {}

  void send(const std::string& message) override {
    has_begun_ = true;
    request_.peer.stream("data: " + message + "\n\n");
  }

  void keep_alive() override { request_.peer.stream(":\n\n"); }

  State wait(std::chrono::milliseconds time) override {
    if (request_.peer.wait_for_hangup(time)) return State::kDisconnected;
    const bool must_close =
        request_.peer.is_server_stopping() || (time.count() > 0 && has_credential_ended());
    return must_close ? State::kClosing : State::kOpen;
  }

  [[nodiscard]] bool has_begun() const { return has_begun_; }

 private:
  /// A request that waits may outlive its key or its token.
  [[nodiscard]] bool has_credential_ended() const {
    const Outcome<Caller> caller = request_.identify();
    const auto* failure = std::get_if<Failure>(&caller);
    return failure != nullptr && failure->code == Failure::Code::kUnauthorized;
  }

  const http::Request& request_;
  bool has_begun_ = false;
};

}  // namespace

http::Route http_route(const Dispatcher& dispatcher) {
  return {
      "POST", "/mcp", [&dispatcher](http::Request& request) {
        const MirroredHeaders headers{request.header("MCP-Protocol-Version"), request.header("Mcp-Method"),
                                      request.header("Mcp-Name")};
        EventStream stream(request);
        Reply reply =
            dispatcher.handle(parse_json(std::move(request.body)), {stream, request.caller(), &headers});
        if (!stream.has_begun())
          return http::Response{reply.http_status, std::move(reply.body), http::kJsonType, reply.retry_after};
        if (!reply.body.empty()) stream.send(reply.body);
        return http::Response{};
      }};
}

}  // namespace idlens::server::mcp
