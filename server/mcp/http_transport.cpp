#include "server/mcp/http_transport.h"

#include "server/json_parser.h"
#include "server/mcp/dispatcher.h"

namespace idlens::server::mcp {
namespace {

class EventStream final : public Channel {
 public:
  explicit EventStream(http::Peer& peer) : peer_(peer) {}

  void send(const std::string& message) override {
    has_begun_ = true;
    peer_.stream("data: " + message + "\n\n");
  }

  void keep_alive() override { peer_.stream(":\n\n"); }

  State wait(std::chrono::milliseconds time) override {
    if (peer_.wait_for_hangup(time)) return State::kDisconnected;
    return peer_.is_server_stopping() ? State::kClosing : State::kOpen;
  }

  [[nodiscard]] bool has_begun() const { return has_begun_; }

 private:
  http::Peer& peer_;
  bool has_begun_ = false;
};

}  // namespace

http::Route http_route(const Dispatcher& dispatcher) {
  return {"POST", "/mcp", [&dispatcher](http::Request& request) {
            const MirroredHeaders headers{request.header("MCP-Protocol-Version"),
                                          request.header("Mcp-Method"), request.header("Mcp-Name"),
                                          request.header("traceparent")};
            EventStream stream(request.peer);
            Reply reply = dispatcher.handle(parse_json(std::move(request.body)), {stream, &headers});
            if (!stream.has_begun()) return http::Response{reply.http_status, std::move(reply.body)};
            if (!reply.body.empty()) stream.send(reply.body);
            return http::Response{};
          }};
}

}  // namespace idlens::server::mcp
