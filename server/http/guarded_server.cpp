#include "server/http/guarded_server.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <csignal>
#include <system_error>
#include <thread>

#include "server/telemetry/log.h"

namespace idlens::server::http {
namespace {

constexpr std::chrono::seconds kLingerTime{2};
constexpr std::chrono::milliseconds kAcceptRetryTime{10};
constexpr std::string_view kNoRoom =
    "HTTP/1.1 503 Service Unavailable\r\nRetry-After: 1\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";

/// httplib hands its handlers no connection, but each connection has a thread to itself.
thread_local Exchange* current = nullptr;

/// So that the largest body fits beside the third that slow transfers may keep.
ByteBudget budget_for(std::size_t largest_body, const Limits& limits) {
  return {std::max(limits.bytes_in_flight, largest_body + largest_body / 2), limits.slow_after};
}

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
void process(httplib::Server& server, auto process_request, Exchange& stream) {
  const auto on_parsed = [&](httplib::Request& request) { stream.complete(request); };
  current = &stream;
  bool unused = false;
  if constexpr (requires { (server.*process_request)(stream, false, unused, on_parsed); }) {
    (server.*process_request)(stream, false, unused, on_parsed);
  } else {
    (server.*process_request)(stream, "", 0, "", 0, false, unused, on_parsed);
  }
  current = nullptr;
}

}  // namespace

GuardedServer::GuardedServer(const Limits& limits, Callbacks callbacks, std::optional<TlsFiles> tls)
    : commons_{.limits = limits,
               .callbacks = std::move(callbacks),
               .budget = budget_for(limits.body_bytes, limits),
               .upload_budget = budget_for(limits.upload_bytes, limits),
               .connections{afford_connections(limits.connections), limits.slow_after}},
      tls_files_(std::move(tls)),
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
    current->respond(request, response);
    return HandlerResponse::Handled;
  });
  // The default puts the exception's message, which may quote the request, in a header.
  set_exception_handler([](const httplib::Request&, httplib::Response& response, const std::exception_ptr&) {
    log_error("fault", "A request failed with an exception.");
    current->refuse({500, "internal_error", "The server failed on this request."}, response);
  });
  set_error_handler(HandlerWithResponse([](const httplib::Request&, httplib::Response& response) {
    return current->refuse_unparsed(response) ? HandlerResponse::Handled : HandlerResponse::Unhandled;
  }));
  set_post_routing_handler([](const httplib::Request& request, httplib::Response& response) {
    current->finish(request, response);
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
    is_last_round = commons_.is_stopping;
    is_sound = accept_all();
  }
  stop_listening();
  listener_.reset();
  commons_.connections.wait_until_closed();
  return is_sound;
}

bool GuardedServer::accept_all() {
  for (int count = 0; count < SOMAXCONN; ++count) {
    const int socket = ::accept4(listener_->get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0) {
      const int error = errno;
      if (error == EMFILE || error == ENFILE) commons_.connections.make_room();
      if (error != EAGAIN) std::this_thread::sleep_for(kAcceptRetryTime);
      return error != EBADF && error != EINVAL;
    }
    const auto owned = std::make_shared<storage::FileDescriptor>(socket);
    if (!commons_.connections.start([this, owned] { serve(owned->get()); }) && !tls_)
      ::send(socket, kNoRoom.data(), kNoRoom.size(), MSG_NOSIGNAL);
  }
  return true;
}

void GuardedServer::stop_listening() {
  commons_.is_stopping = true;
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
  const Connections::Waiting idle(commons_.connections, socket, true);
  std::array<pollfd, 2> watched{{{socket, POLLIN, 0}, {stop_event_.get(), POLLIN, 0}}};
  ::poll(watched.data(), watched.size(), static_cast<int>(commons_.limits.idle.count()));
  return watched[0].revents != 0;
}

void GuardedServer::serve_requests(int socket) {
  MeteredStream stream(socket);
  const std::string address = address_of_peer(socket);
  if (tls_ && !await_request(stream)) return;
  const bool lacks_tls = tls_ && !stream.transport().is_offered_tls();
  if (tls_ && !lacks_tls) {
    const Connections::Waiting waiting(commons_.connections, socket, false);
    if (!stream.shake_hands(*tls_, Deadline(commons_.limits.header_time))) return;
  }
  while (await_request(stream)) {
    std::optional<Connections::Waiting> waiting(std::in_place, commons_.connections, socket, false);
    stream.allow(commons_.limits.header_bytes, Deadline(commons_.limits.header_time));
    if (!stream.await_byte()) return;
    commons_.callbacks.on_start();
    RequestHead head = read_head(stream, commons_.limits.header_bytes);
    if (lacks_tls) head.refusal = malformed("This port speaks TLS: use https.");
    waiting.reset();

    Exchange exchange(commons_, stream, address, std::move(head));
    process(*this, &GuardedServer::process_request, exchange);
    exchange.flush();
    if (exchange.may_go_on()) continue;
    if (exchange.is_broken() || (exchange.was_read_in_full() && !stream.has_buffered())) return;
    waiting.emplace(commons_.connections, socket, false);
    stream.allow(4 * commons_.limits.body_bytes, Deadline(kLingerTime));
    return stream.linger();
  }
}

}  // namespace idlens::server::http
