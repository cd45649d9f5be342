#include "server/http/guarded_server.h"

#include <fmt/format.h>

#include <charconv>
#include <system_error>

#include "server/http/metered_stream.h"
#include "server/json_parser.h"
#include "server/log.h"
#include "storage/file_descriptor.h"

namespace idlens::server::http {
namespace {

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

std::optional<std::size_t> declared_length(const httplib::Request& request) {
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
class GuardedServer::Exchange final : public Peer {
 public:
  Exchange(MeteredStream& connection, const GuardedServer& server) : wire(connection), server_(server) {
    current_ = this;
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() override {
    current_ = nullptr;
    if (budget != nullptr) budget->give_back(share);
  }

  // httplib must know the kind of an answer before its first byte is made, so streams are written here.
  void stream(std::string_view text) override {
    const std::string chunk = fmt::format(
        "{}{:x}\r\n{}\r\n", std::exchange(is_streaming_, true) ? "" : stream_head(), text.size(), text);
    is_broken_ = is_broken_ || wire.write(chunk.data(), chunk.size()) < 0;
  }

  bool wait_for_hangup(std::chrono::milliseconds time) override {
    return is_broken_ || wire.wait_for_hangup(time);
  }

  [[nodiscard]] bool is_server_stopping() const override { return server_.svr_sock_ == INVALID_SOCKET; }

  [[nodiscard]] const std::string& address() const override { return remote_address; }

  /// Ends an event stream, if there is one, and keeps httplib from writing an answer after it.
  void end_stream() {
    if (!is_streaming_) return;
    stream("");
    wire.drop_writes(true);
  }

  [[nodiscard]] bool is_broken() const { return is_broken_; }

  /// Otherwise the bytes that follow are not the start of a request.
  [[nodiscard]] bool was_read_in_full() const { return has_headers && !refusal && wire.allowance() == 0; }

  MeteredStream& wire;
  bool has_headers = false;
  std::string remote_address;
  std::optional<Refusal> refusal;
  Responder responder;
  ByteBudget* budget = nullptr;
  std::size_t share = 0;

 private:
  [[nodiscard]] std::string stream_head() const {
    httplib::Headers headers{{"Content-Type", "text/event-stream"},
                             {"Cache-Control", "no-store"},
                             {"X-Accel-Buffering", "no"},
                             {"Transfer-Encoding", "chunked"}};
    server_.callbacks_.on_stream(headers);
    std::string head = "HTTP/1.1 200 OK\r\n";
    for (const auto& [name, value] : headers) head += fmt::format("{}: {}\r\n", name, value);
    return head + "\r\n";
  }

  const GuardedServer& server_;
  bool is_streaming_ = false;
  bool is_broken_ = false;
};

thread_local GuardedServer::Exchange* GuardedServer::current_ = nullptr;

GuardedServer::GuardedServer(const Limits& limits, Callbacks callbacks, std::optional<TlsFiles> tls)
    : limits_(limits),
      callbacks_(std::move(callbacks)),
      tls_files_(std::move(tls)),
      budget_(limits.bytes_in_flight),
      upload_budget_(limits.bytes_in_flight),
      connections_(limits.connections) {
  new_task_queue = [this] { return new Immediately(connections_); };
  set_tcp_nodelay(true);
  // The default adds SO_REUSEPORT, under which a second server would silently share the port.
  set_socket_options([](socket_t socket) {
    const int on = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
    respond(request, response);
    return HandlerResponse::Handled;
  });
  // The default puts the exception's message, which may quote the request, in a header.
  set_exception_handler(
      [this](const httplib::Request&, httplib::Response& response, const std::exception_ptr&) {
        log_error("A request failed with an exception");
        refuse(response, {500, "internal_error", "The server failed on this request."});
      });
  set_error_handler(HandlerWithResponse([this](const httplib::Request& request, httplib::Response& response) {
    if (current_->has_headers) return HandlerResponse::Unhandled;
    // httplib has parsed whatever Range came with the bad headers, and would apply it to our answer.
    const_cast<httplib::Request&>(request).ranges.clear();
    if (current_->wire.allowance() == 0) {
      refuse(response, {431, "headers_too_large",
                        "The headers are over " + std::to_string(limits_.header_bytes >> 10) + " KiB."});
    } else if (current_->wire.is_past_deadline()) {
      refuse(response, too_slow());
    } else {
      refuse(response, {response.status, "invalid_request", "This is not a well-formed HTTP/1.1 request."});
    }
    return HandlerResponse::Handled;
  }));
  set_post_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
    current_->end_stream();
    // httplib writes the headers, and then the body.
    if (!response.body.empty() && request.method != "HEAD") current_->wire.join_next_writes();
    response.headers.erase("Keep-Alive");  // It gives httplib's limits, which are not the ones in force.
    response.set_header("Cache-Control", "no-store");
    if (response.status == 503 && !response.has_header("Retry-After"))
      response.set_header("Retry-After", "1");
    if (!current_->was_read_in_full() && !response.has_header("Connection")) {
      response.set_header("Connection", "close");
    }
    callbacks_.on_answer(request, response);
  });
}

Outcome<std::string> GuardedServer::bind(const std::string& address, int port) {
  if (tls_files_) {
    const Outcome<TlsContext> loaded = load_tls(*tls_files_);
    if (const auto* failure = std::get_if<Failure>(&loaded)) return *failure;
    tls_ = std::get<TlsContext>(loaded);
  }
  const int bound = port == 0 ? bind_to_any_port(address) : bind_to_port(address, port) ? port : -1;
  // Debian's library has a backlog of 5 compiled in, which drops connections that come in a burst.
  if (bound < 0 || ::listen(svr_sock_, SOMAXCONN) != 0) {
    const std::string cause = std::generic_category().message(errno);
    return Failure{Failure::Code::kInternalFault,
                   fmt::format("Cannot listen on {} port {}: {}.", address, port, cause)};
  }
  const bool is_v6 = address.find(':') != std::string::npos;
  return fmt::format("{}://{}:{}", tls_ ? "https" : "http", is_v6 ? "[" + address + "]" : address, bound);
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
    stream.drop_writes(false);
    Exchange exchange(stream, *this);
    callbacks_.on_start();
    bool client_closes = false;
    const bool answered = process_request(stream, false, client_closes, [&](httplib::Request& request) {
      exchange.has_headers = true;
      exchange.remote_address = request.remote_addr;
      exchange.refusal = admit(request, exchange);
      if (exchange.refusal) request.headers.erase("Expect");
    });
    if (answered && !exchange.was_read_in_full()) {
      stream.allow(4 * limits_.body_bytes, kLingerTime);
      stream.linger();
      return;
    }
    if (!answered || client_closes || exchange.is_broken() || exchange.is_server_stopping()) return;
  }
}

std::optional<Refusal> GuardedServer::admit(httplib::Request& request, Exchange& exchange) {
  // Compressing an answer for loopback only costs time, and no answer comes in ranges.
  request.headers.erase("Accept-Encoding");
  request.ranges.clear();

  Verdict verdict = callbacks_.gate(request);
  if (const auto* refusal = std::get_if<Refusal>(&verdict)) return *refusal;
  exchange.responder = std::get<Responder>(std::move(verdict));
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
    ByteBudget& budget = request.method == "PUT" ? upload_budget_ : budget_;
    if (!budget.take(*length, limits_.queue_time)) {
      return Refusal{503, "busy", "The server is busy: too many large requests are under way."};
    }
    exchange.budget = &budget;
    exchange.share = *length;
  }
  exchange.wire.allow(*length, limits_.body_time);
  return std::nullopt;
}

void GuardedServer::respond(const httplib::Request& request, httplib::Response& response) {
  if (current_->refusal) return refuse(response, *current_->refusal);
  // httplib's own reader would copy the body twice more, in pieces of 4 KiB.
  MeteredStream& stream = current_->wire;
  std::string body;
  body.reserve(stream.allowance() + kJsonPadding);
  body.resize(stream.allowance());
  while (stream.allowance() > 0) {
    if (stream.read(body.data() + body.size() - stream.allowance(), stream.allowance()) == 0) {
      return refuse(response, too_slow());
    }
  }
  current_->responder(request, std::move(body), *current_, response);
}

void GuardedServer::refuse(httplib::Response& response, const Refusal& refusal) const {
  response.status = refusal.status;
  for (const auto& [name, value] : refusal.headers) response.set_header(name, value);
  callbacks_.word_refusal(refusal, response);
}

}  // namespace idlens::server::http
