#include "server/http/guarded_server.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <csignal>
#include <system_error>
#include <thread>

#include "server/http/request_body.h"
#include "server/http/request_head.h"
#include "server/telemetry/log.h"

namespace idlens::server::http {
namespace {

constexpr std::chrono::seconds kLingerTime{2};
constexpr std::chrono::milliseconds kAcceptRetryTime{10};
constexpr std::string_view kNoRoom =
    "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
constexpr std::string_view kContinue = "HTTP/1.1 100 Continue\r\n\r\n";

/// So that the largest body fits beside the third that slow transfers may keep.
std::size_t budget_for(std::size_t largest_body) { return largest_body + largest_body / 2; }

std::string address_of_peer(int socket) {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> text{};
  if (::getpeername(socket, address, &size) == 0)
    ::getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

/// Debian 13's httplib also takes the addresses and ports of both ends, of which it makes no use.
void process(httplib::Server& server, auto process_request, httplib::Stream& stream, const auto& on_parsed) {
  bool unused = false;
  if constexpr (requires { (server.*process_request)(stream, false, unused, on_parsed); }) {
    (server.*process_request)(stream, false, unused, on_parsed);
  } else {
    (server.*process_request)(stream, "", 0, "", 0, false, unused, on_parsed);
  }
}

}  // namespace

/// One request and its answer. To httplib it is a stream that holds a request line alone.
class GuardedServer::Exchange final : public Peer, public httplib::Stream {
 public:
  Exchange(GuardedServer& server, MeteredStream& wire, const std::string& address, RequestHead head)
      : server_(server),
        wire_(wire),
        address_(address),
        head_(std::move(head)),
        for_httplib_((head_.request_line.empty() ? "GET / HTTP/1.1" : head_.request_line) + "\r\n\r\n"),
        share_(is_upload() ? server.upload_budget_ : server.budget_, [&wire] { wire.interrupt(); }) {
    current_ = this;
  }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() override { current_ = nullptr; }

  /// Gives the request that httplib has parsed its headers.
  void complete(httplib::Request& request) {
    is_parsed_ = true;
    if (head_.request_line.empty()) request = {};
    request.remote_addr = address_;
    request.headers = {std::move_iterator(head_.fields.begin()), std::move_iterator(head_.fields.end())};
    // httplib would act on these: compressing an answer only costs time, and the body may yet be refused.
    request.headers.erase("Accept-Encoding");
    request.headers.erase("Expect");
  }

  void respond(const httplib::Request& request, httplib::Response& response) {
    if (head_.refusal) return refuse(*head_.refusal, response);
    const Verdict verdict = server_.callbacks_.gate(request);
    if (const auto* refusal = std::get_if<Refusal>(&verdict)) return refuse(*refusal, response);
    std::variant<std::string, Refusal> body = receive_body();
    if (const auto* refusal = std::get_if<Refusal>(&body)) return refuse(*refusal, response);
    was_read_in_full_ = true;
    std::get<Responder>(verdict)(request, std::get<std::string>(std::move(body)), *this, response);
  }

  /// Words the answer, if it is to a request line that httplib has refused.
  bool refuse_unparsed(httplib::Response& response) const {
    if (is_parsed_) return false;
    refuse(head_.refusal.value_or(Refusal{response.status, "invalid_request",
                                          "The request line is over 8 KiB, or not well-formed HTTP/1.1."}),
           response);
    return true;
  }

  void refuse(const Refusal& refusal, httplib::Response& response) const {
    response.status = refusal.status;
    for (const auto& [name, value] : refusal.headers) response.set_header(name, value);
    server_.callbacks_.word_refusal(refusal, response);
  }

  /// The last look at an answer, before httplib writes it.
  void finish(const httplib::Request& request, httplib::Response& response) {
    if (is_streaming_) stream("");
    response.headers.erase("Keep-Alive");  // It gives httplib's limits, which are not the ones in force.
    response.set_header("Cache-Control", "no-store");
    if (response.status == 503 && !response.has_header("Retry-After"))
      response.set_header("Retry-After", "1");
    if (!may_go_on() && !response.has_header("Connection")) response.set_header("Connection", "close");
    server_.callbacks_.on_answer(request, response);
    share_.hold_answer(response.body.size() > kFreeBytes ? response.body.size() : 0);
  }

  /// Sends what httplib has written.
  void flush() { send(std::exchange(unsent_, {})); }

  [[nodiscard]] bool is_broken() const { return is_broken_; }
  /// Otherwise the bytes that follow are not the start of a request.
  [[nodiscard]] bool was_read_in_full() const { return was_read_in_full_; }
  [[nodiscard]] bool may_go_on() const {
    return was_read_in_full_ && !is_broken_ && !head_.is_last && !is_server_stopping();
  }

  // httplib must know the kind of an answer before its first byte is made, so streams are written here.
  void stream(std::string_view text) override {
    send(fmt::format("{}{:x}\r\n{}\r\n", std::exchange(is_streaming_, true) ? "" : stream_head(), text.size(),
                     text));
  }
  bool wait_for_hangup(std::chrono::milliseconds time) override {
    return is_broken_ || wire_.wait_for_hangup(time);
  }
  [[nodiscard]] bool is_server_stopping() const override { return server_.is_stopping_; }
  [[nodiscard]] const std::string& address() const override { return address_; }

  ssize_t read(char* destination, std::size_t size) override {
    size = for_httplib_.copy(destination, size, given_);
    given_ += size;
    return static_cast<ssize_t>(size);
  }
  /// A small answer is sent in one piece with its head, so that the client wakes once.
  ssize_t write(const char* source, std::size_t size) override {
    if (is_streaming_) return static_cast<ssize_t>(size);
    if (size <= kFreeBytes) {
      unsent_.append(source, size);
    } else {
      flush();
      send({source, size});
    }
    return static_cast<ssize_t>(size);
  }
  [[nodiscard]] bool is_readable() const override { return true; }
  [[nodiscard]] bool is_writable() const override { return true; }
  /// httplib refuses a descriptor of 1,024 or more, which select() could not watch.
  [[nodiscard]] socket_t socket() const override { return INVALID_SOCKET; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}

 private:
  [[nodiscard]] bool is_upload() const { return head_.request_line.starts_with("PUT "); }

  std::variant<std::string, Refusal> receive_body() {
    const Limits& limits = server_.limits_;
    const std::size_t most_bytes = is_upload() ? limits.upload_bytes : limits.body_bytes;
    if (head_.is_compressed)
      return Refusal{415, "unsupported_media_type", "Send the body uncompressed, with no Content-Encoding."};
    if (head_.length.value_or(0) > most_bytes) return body_too_large(most_bytes);
    if (head_.expects_continue) send(kContinue);
    const Connections::Waiting waiting(server_.connections_, wire_.transport().socket(), false);
    return read_body(wire_, head_.length, most_bytes, limits, share_);
  }

  void send(std::string_view bytes) {
    if (is_broken_ || bytes.empty()) return;
    const Connections::Waiting waiting(server_.connections_, wire_.transport().socket(), false);
    is_broken_ = !wire_.write(bytes, Deadline(server_.limits_.pace));
  }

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

  GuardedServer& server_;
  MeteredStream& wire_;
  const std::string& address_;
  RequestHead head_;
  std::string for_httplib_;
  std::size_t given_ = 0;
  std::string unsent_;
  ByteBudget::Share share_;
  bool is_parsed_ = false;
  bool was_read_in_full_ = false;
  bool is_streaming_ = false;
  bool is_broken_ = false;
};

thread_local GuardedServer::Exchange* GuardedServer::current_ = nullptr;

GuardedServer::GuardedServer(const Limits& limits, Callbacks callbacks, std::optional<TlsFiles> tls)
    : limits_(limits),
      callbacks_(std::move(callbacks)),
      tls_files_(std::move(tls)),
      budget_(std::max(limits.bytes_in_flight, budget_for(limits.body_bytes)), limits.slow_after),
      upload_budget_(std::max(limits.bytes_in_flight, budget_for(limits.upload_bytes)), limits.slow_after),
      connections_(afford_connections(limits.connections), limits.slow_after),
      stop_event_(::eventfd(0, EFD_CLOEXEC)) {
  // OpenSSL writes without MSG_NOSIGNAL.
  std::signal(SIGPIPE, SIG_IGN);
  set_tcp_nodelay(true);
  // The default adds SO_REUSEPORT, under which a second server would silently share the port.
  set_socket_options([](socket_t socket) {
    const int on = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  });
  set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
    current_->respond(request, response);
    return HandlerResponse::Handled;
  });
  // The default puts the exception's message, which may quote the request, in a header.
  set_exception_handler([](const httplib::Request&, httplib::Response& response, const std::exception_ptr&) {
    log_error("fault", "A request failed with an exception.");
    current_->refuse({500, "internal_error", "The server failed on this request."}, response);
  });
  set_error_handler(HandlerWithResponse([](const httplib::Request&, httplib::Response& response) {
    return current_->refuse_unparsed(response) ? HandlerResponse::Handled : HandlerResponse::Unhandled;
  }));
  set_post_routing_handler([](const httplib::Request& request, httplib::Response& response) {
    current_->finish(request, response);
  });
}

Outcome<std::string> GuardedServer::bind(const std::string& address, int port) {
  if (tls_files_) {
    const Outcome<TlsContext> loaded = load_tls(*tls_files_);
    if (const auto* failure = std::get_if<Failure>(&loaded)) return *failure;
    tls_ = std::get<TlsContext>(loaded);
  }
  const int bound = port == 0 ? bind_to_any_port(address) : bind_to_port(address, port) ? port : -1;
  listener_.emplace(svr_sock_.exchange(INVALID_SOCKET));
  // Debian's library has a backlog of 5 compiled in, which drops connections that come in a burst.
  if (bound < 0 || ::listen(listener_->get(), SOMAXCONN) != 0 ||
      ::fcntl(listener_->get(), F_SETFL, O_NONBLOCK) != 0) {
    const std::string cause = std::generic_category().message(errno);
    return Failure{Failure::Code::kInternalFault,
                   fmt::format("Cannot listen on {} port {}: {}.", address, port, cause)};
  }
  const bool is_v6 = address.find(':') != std::string::npos;
  return fmt::format("{}://{}:{}", tls_ ? "https" : "http", is_v6 ? "[" + address + "]" : address, bound);
}

// httplib's own loop ends for good at an error that passes, such as a connection reset in the backlog.
bool GuardedServer::listen_after_bind() {
  bool is_sound = true;
  for (bool is_last_round = false; is_sound && !is_last_round;) {
    std::array<pollfd, 2> watched{{{listener_->get(), POLLIN, 0}, {stop_event_.get(), POLLIN, 0}}};
    ::poll(watched.data(), watched.size(), -1);
    is_last_round = is_stopping_;
    is_sound = accept_all();
  }
  stop_listening();
  listener_.reset();
  connections_.wait_until_closed();
  return is_sound;
}

bool GuardedServer::accept_all() {
  for (int count = 0; count < SOMAXCONN; ++count) {
    const int socket = ::accept4(listener_->get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0) {
      const int error = errno;
      if (error == EMFILE || error == ENFILE) connections_.make_room();
      if (error != EAGAIN) std::this_thread::sleep_for(kAcceptRetryTime);
      return error != EBADF && error != EINVAL;
    }
    const auto owned = std::make_shared<storage::FileDescriptor>(socket);
    if (!connections_.start([this, owned] { serve(owned->get()); }) && !tls_)
      ::send(socket, kNoRoom.data(), kNoRoom.size(), MSG_NOSIGNAL);
  }
  return true;
}

void GuardedServer::stop_listening() {
  is_stopping_ = true;
  ::eventfd_write(stop_event_.get(), 1);
}

void GuardedServer::serve(int socket) {
  try {
    serve_requests(socket);
  } catch (const std::exception&) {
    log_error("fault", "A connection failed with an exception.");
  }
}

bool GuardedServer::await_request(const MeteredStream& stream) {
  if (stream.has_buffered()) return true;
  const int socket = stream.transport().socket();
  const Connections::Waiting idle(connections_, socket, true);
  std::array<pollfd, 2> watched{{{socket, POLLIN, 0}, {stop_event_.get(), POLLIN, 0}}};
  ::poll(watched.data(), watched.size(), static_cast<int>(limits_.idle.count()));
  return watched[0].revents != 0;
}

void GuardedServer::serve_requests(int socket) {
  MeteredStream stream(socket);
  const std::string address = address_of_peer(socket);
  if (tls_ && !await_request(stream)) return;
  const bool lacks_tls = tls_ && !stream.transport().is_offered_tls();
  if (tls_ && !lacks_tls) {
    const Connections::Waiting waiting(connections_, socket, false);
    if (!stream.shake_hands(*tls_, Deadline(limits_.header_time))) return;
  }
  while (await_request(stream)) {
    std::optional<Connections::Waiting> waiting(std::in_place, connections_, socket, false);
    stream.allow(limits_.header_bytes, Deadline(limits_.header_time));
    if (!stream.await_byte()) return;
    callbacks_.on_start();
    RequestHead head = read_head(stream, limits_.header_bytes);
    if (lacks_tls) head.refusal = malformed("This port speaks TLS: use https.");
    waiting.reset();

    Exchange exchange(*this, stream, address, std::move(head));
    process(*this, &GuardedServer::process_request, exchange,
            [&](httplib::Request& request) { exchange.complete(request); });
    exchange.flush();
    if (exchange.may_go_on()) continue;
    if (exchange.is_broken() || (exchange.was_read_in_full() && !stream.has_buffered())) return;
    waiting.emplace(connections_, socket, false);
    stream.allow(4 * limits_.body_bytes, Deadline(kLingerTime));
    return stream.linger();
  }
}

}  // namespace idlens::server::http
