#include "server/http/guarded_server.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "server/http/metered_stream.h"
#include "server/json.h"
#include "server/log.h"
#include "storage/file_descriptor.h"

namespace idlens::server::http {
namespace {

using httplib::Request;
using httplib::Response;

/// A body this small needs no share of the budget, so that get_scan never waits behind uploads.
constexpr std::size_t kSmallBodyBytes = std::size_t{16} << 10;
constexpr std::chrono::seconds kLingerTime{2};
constexpr std::string_view kNoRoom =
    "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";

/// Hands each accepted socket straight on. httplib's own pool lets eight idle clients block all others.
class Immediately final : public httplib::TaskQueue {
 public:
  explicit Immediately(Connections& connections) : connections_(connections) {}
  void enqueue(std::function<void()> task) override { task(); }
  void shutdown() override { connections_.drain(); }

 private:
  Connections& connections_;
};

std::optional<std::size_t> declared_length(const Request& request) {
  if (!request.has_header("Content-Length")) return 0;
  const std::string text = request.get_header_value("Content-Length");
  std::size_t length = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), length);
  const bool is_number = error == std::errc() && end == text.data() + text.size();
  if (!is_number || request.get_header_value_count("Content-Length") > 1) return std::nullopt;
  return length;
}

Refusal too_slow() { return {408, "request_timeout", "The request did not arrive in full and in time."}; }

}  // namespace

/// One request and its answer.
class GuardedServer::Exchange {
 public:
  Exchange(MeteredStream& connection, ByteBudget& budget) : stream(connection), budget_(budget) {
    current_ = this;
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() {
    current_ = nullptr;
    if (share > 0) budget_.give_back(share);
  }

  /// Otherwise the bytes that follow are not the start of a request.
  [[nodiscard]] bool was_read_in_full() const { return has_headers && !refusal && stream.allowance() == 0; }

  MeteredStream& stream;
  bool has_headers = false;
  std::optional<Refusal> refusal;
  std::size_t share = 0;

 private:
  ByteBudget& budget_;
};

thread_local GuardedServer::Exchange* GuardedServer::current_ = nullptr;

void refuse(Response& response, const Refusal& refusal) {
  response.status = refusal.status;
  if (!refusal.allow.empty()) response.set_header("Allow", std::string(refusal.allow));
  response.set_content(to_text({{"error", {{"code", refusal.code}, {"message", refusal.message}}}}),
                       "application/json");
}

GuardedServer::GuardedServer(const Limits& limits, Gate gate)
    : limits_(limits),
      gate_(std::move(gate)),
      budget_(limits.bytes_in_flight),
      connections_(limits.connections) {
  new_task_queue = [this] { return new Immediately(connections_); };
  set_tcp_nodelay(true);
  // The default adds SO_REUSEPORT, under which a second server would silently share the port.
  set_socket_options([](socket_t socket) {
    const int on = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  set_pre_routing_handler([](const Request&, Response& response) {
    if (!current_->refusal) return HandlerResponse::Unhandled;
    refuse(response, *current_->refusal);
    return HandlerResponse::Handled;
  });
  // The default puts the exception's message, which may quote the request, in a header.
  set_exception_handler([](const Request&, Response& response, const std::exception_ptr&) {
    log_error("A request failed with an exception");
    refuse(response, {500, "internal_error", "The server failed on this request."});
  });
  set_error_handler(HandlerWithResponse([this](const Request& request, Response& response) {
    if (current_->has_headers) return HandlerResponse::Unhandled;
    // httplib has parsed whatever Range came with the bad headers, and would apply it to our answer.
    const_cast<Request&>(request).ranges.clear();
    if (current_->stream.allowance() == 0) {
      refuse(response, {431, "headers_too_large",
                        "The headers are over " + std::to_string(limits_.header_bytes >> 10) + " KiB."});
    } else if (current_->stream.is_past_deadline()) {
      refuse(response, too_slow());
    } else {
      refuse(response, {response.status, "invalid_request", "This is not a well-formed HTTP/1.1 request."});
    }
    return HandlerResponse::Handled;
  }));
  set_post_routing_handler([](const Request&, Response& response) {
    response.headers.erase("Keep-Alive");  // It gives httplib's limits, which are not the ones in force.
    response.set_header("Cache-Control", "no-store");
    if (response.status == 503) response.set_header("Retry-After", "1");
    if (!current_->was_read_in_full() && !response.has_header("Connection")) {
      response.set_header("Connection", "close");
    }
  });
}

std::optional<int> GuardedServer::bind(const std::string& address, int port) {
  const int bound = port == 0 ? bind_to_any_port(address) : bind_to_port(address, port) ? port : -1;
  // Debian's library has a backlog of 5 compiled in, which drops connections that come in a burst.
  if (bound < 0 || ::listen(svr_sock_, SOMAXCONN) != 0) return std::nullopt;
  return bound;
}

void GuardedServer::stop_listening() {
  const storage::FileDescriptor listener(svr_sock_.exchange(INVALID_SOCKET));
  if (listener) ::shutdown(listener.get(), SHUT_RDWR);
}

bool GuardedServer::process_and_close_socket(socket_t socket) {
  const auto owned = std::make_shared<storage::FileDescriptor>(socket);
  if (connections_.start([this, owned] { serve(owned->get()); })) return true;
  ::send(socket, kNoRoom.data(), kNoRoom.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
  return false;
}

void GuardedServer::serve(socket_t socket) {
  MeteredStream stream(socket, limits_.body_time);
  while (stream.has_buffered() || connections_.await_request(socket, limits_.idle)) {
    stream.allow(limits_.header_bytes, limits_.header_time);
    Exchange exchange(stream, budget_);
    bool client_closes = false;
    const bool answered = process_request(stream, false, client_closes, [&](Request& request) {
      exchange.has_headers = true;
      exchange.refusal = admit(request, exchange);
      if (exchange.refusal) request.headers.erase("Expect");
    });
    if (answered && !exchange.was_read_in_full()) {
      stream.allow(4 * limits_.body_bytes, kLingerTime);
      stream.linger();
      return;
    }
    if (!answered || client_closes || svr_sock_ == INVALID_SOCKET) return;
  }
}

std::optional<Refusal> GuardedServer::admit(Request& request, Exchange& exchange) {
  // Compressing an answer for loopback only costs time, and no answer comes in ranges.
  request.headers.erase("Accept-Encoding");
  request.ranges.clear();

  if (auto refusal = gate_(request)) return refusal;
  if (request.has_header("Transfer-Encoding")) {
    return Refusal{411, "length_required", "Send the body with a Content-Length, not in chunks."};
  }
  if (request.has_header("Content-Encoding") && request.get_header_value("Content-Encoding") != "identity") {
    return Refusal{415, "unsupported_media_type", "Send the body uncompressed, with no Content-Encoding."};
  }
  const std::optional<std::size_t> length = declared_length(request);
  if (!length) return Refusal{400, "invalid_request", "Content-Length must be one number."};
  if (*length > limits_.body_bytes) {
    return Refusal{
        413, "payload_too_large",
        "The body is too large: the limit is " + std::to_string(limits_.body_bytes >> 20) + " MiB."};
  }
  if (*length > kSmallBodyBytes) {
    if (!budget_.take(*length, limits_.queue_time)) {
      return Refusal{503, "busy", "The server is busy: too many large requests are under way."};
    }
    exchange.share = *length;
  }
  exchange.stream.allow(*length, limits_.body_time);
  return std::nullopt;
}

std::optional<std::string> GuardedServer::read_body(Response& response, std::size_t spare) {
  // httplib's own reader would copy the body twice more, in pieces of 4 KiB.
  MeteredStream& stream = current_->stream;
  std::string body;
  body.reserve(stream.allowance() + spare);
  body.resize(stream.allowance());
  while (stream.allowance() > 0) {
    if (stream.read(body.data() + body.size() - stream.allowance(), stream.allowance()) == 0) {
      refuse(response, too_slow());
      return std::nullopt;
    }
  }
  return body;
}

}  // namespace idlens::server::http
