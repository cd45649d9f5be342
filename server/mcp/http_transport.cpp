#include "server/mcp/http_transport.h"

#include "server/http/request_body.h"
#include "server/json_parser.h"
#include "server/mcp/dispatcher.h"

namespace idlens::server::mcp {
namespace {

/// A request that waits for a photo or for news keeps its connection, and its body's share of the memory.
/// These leave every other request half the connections, and room for the largest body.
struct WaitingRoom {
  Places requests{{.each = 256, .all = 1024}};
  Places body_bytes{{.each = 16 << 20, .all = http::kMaxBodyBytes / 2}};
};

class EventStream final : public Channel {
 public:
  EventStream(const http::Request& request, WaitingRoom& room)
      : request_(request), room_(room), body_bytes_(request.body.size()) {}

  void send(const std::string& message) override {
    has_begun_ = true;
    request_.peer.stream("data: " + message + "\n\n");
  }

  void keep_alive() override { request_.peer.stream(":\n\n"); }

  State wait(std::chrono::milliseconds time) override {
    if (time.count() > 0 && !may_wait()) return State::kClosing;
    if (request_.peer.wait_for_hangup(time)) return State::kDisconnected;
    const bool must_close =
        request_.peer.is_server_stopping() || (time.count() > 0 && has_credential_ended());
    return must_close ? State::kClosing : State::kOpen;
  }

  [[nodiscard]] bool has_begun() const { return has_begun_; }

 private:
  bool may_wait() {
    const std::string& owner = request_.caller().owner;
    if (!place_) place_ = room_.requests.take(owner);
    if (body_bytes_ <= http::kFreeBytes) return place_ != nullptr;
    if (!body_place_) body_place_ = room_.body_bytes.take(owner, static_cast<int>(body_bytes_));
    return place_ && body_place_;
  }

  /// A request that waits may outlive its key or its token.
  [[nodiscard]] bool has_credential_ended() const {
    const Outcome<Caller> caller = request_.identify();
    const auto* failure = std::get_if<Failure>(&caller);
    return failure != nullptr && failure->code == Failure::Code::kUnauthorized;
  }

  const http::Request& request_;
  WaitingRoom& room_;
  std::size_t body_bytes_;
  Places::Place place_;
  Places::Place body_place_;
  bool has_begun_ = false;
};

}  // namespace

http::Route http_route(const Dispatcher& dispatcher) {
  return {
      "POST", "/mcp", [&dispatcher, room = std::make_shared<WaitingRoom>()](http::Request& request) {
        const MirroredHeaders headers{request.header("MCP-Protocol-Version"), request.header("Mcp-Method"),
                                      request.header("Mcp-Name")};
        EventStream stream(request, *room);
        Reply reply =
            dispatcher.handle(parse_json(std::move(request.body)), {stream, request.caller(), &headers});
        if (!stream.has_begun())
          return http::Response{reply.http_status, std::move(reply.body), http::kJsonType, reply.retry_after};
        if (!reply.body.empty()) stream.send(reply.body);
        return http::Response{};
      }};
}

}  // namespace idlens::server::mcp
