#include "server/http/metered_stream.h"

#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace idlens::server::http {
namespace {

using std::chrono::steady_clock;

/// Repeats a transfer that would block, until the deadline.
template <typename Transfer>
ssize_t before(steady_clock::time_point deadline, pollfd watched, Transfer transfer) {
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now());
    if (left.count() <= 0) return -1;
    const ssize_t count = transfer();
    if (count >= 0 || (errno != EAGAIN && errno != EINTR)) return count;
    ::poll(&watched, 1, static_cast<int>(left.count()));
  }
}

}  // namespace

void MeteredStream::allow(std::size_t bytes, std::chrono::milliseconds time) {
  allowance_ = bytes;
  deadline_ = steady_clock::now() + time;
}

ssize_t MeteredStream::receive(char* destination, std::size_t size) {
  return before(deadline_, {socket_, POLLIN, 0},
                [&] { return ::recv(socket_, destination, size, MSG_DONTWAIT); });
}

ssize_t MeteredStream::read(char* destination, std::size_t size) {
  size = std::min(size, allowance_);
  // The end of the stream, not an error, so that httplib answers a line that it got only a part of.
  if (size == 0) return 0;
  if (!has_buffered()) {
    const bool is_bulk = size >= buffer_.size();
    const ssize_t count = is_bulk ? receive(destination, size) : receive(buffer_.data(), buffer_.size());
    if (count <= 0) return 0;
    if (is_bulk) {
      allowance_ -= count;
      return count;
    }
    begin_ = 0;
    end_ = count;
  }
  size = std::min(size, end_ - begin_);
  std::copy_n(buffer_.data() + begin_, size, destination);
  begin_ += size;
  allowance_ -= size;
  return static_cast<ssize_t>(size);
}

ssize_t MeteredStream::write(const char* source, std::size_t size) {
  const steady_clock::time_point deadline = steady_clock::now() + write_time_;
  const int flags = MSG_DONTWAIT | MSG_NOSIGNAL | (std::exchange(is_more_coming_, false) ? MSG_MORE : 0);
  for (std::size_t sent = 0; sent < size && !drops_writes_;) {
    const ssize_t count = before(deadline, {socket_, POLLOUT, 0},
                                 [&] { return ::send(socket_, source + sent, size - sent, flags); });
    if (count < 0) return -1;
    sent += count;
  }
  return static_cast<ssize_t>(size);
}

bool MeteredStream::wait_for_hangup(std::chrono::milliseconds time) const {
  pollfd watched{socket_, POLLRDHUP, 0};
  return ::poll(&watched, 1, static_cast<int>(time.count())) > 0;
}

void MeteredStream::get_remote_ip_and_port(std::string& ip, int& /*port*/) const {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  std::array<char, NI_MAXHOST> text{};
  if (::getpeername(socket_, address, &size) != 0) return;
  ::getnameinfo(address, size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  ip = text.data();
}

void MeteredStream::linger() {
  ::shutdown(socket_, SHUT_WR);
  std::array<char, 16384> dropped{};
  while (read(dropped.data(), dropped.size()) > 0) {
  }
}

}  // namespace idlens::server::http
