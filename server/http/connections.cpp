#include "server/http/connections.h"

#include <poll.h>
#include <sys/socket.h>

#include <system_error>
#include <thread>

namespace idlens::server::http {

bool Connections::start(std::function<void()> serve) {
  const std::lock_guard lock(mutex_);
  if (open_ >= limit_) {
    if (idle_.empty()) return false;
    ::shutdown(idle_.front(), SHUT_RDWR);
    idle_.pop_front();
  }
  try {
    std::thread([this, serve = std::move(serve)] {
      serve();
      const std::lock_guard ending(mutex_);
      --open_;
      ended_.notify_all();
    }).detach();
  } catch (const std::system_error&) {
    return false;
  }
  ++open_;
  return true;
}

bool Connections::await_request(int socket, std::chrono::milliseconds timeout) {
  std::unique_lock lock(mutex_);
  if (draining_) return false;
  idle_.push_back(socket);
  lock.unlock();

  pollfd watched{socket, POLLIN, 0};
  const bool is_readable = ::poll(&watched, 1, static_cast<int>(timeout.count())) > 0;

  lock.lock();
  const bool was_evicted = idle_.remove(socket) == 0;
  return is_readable && !was_evicted;
}

std::size_t Connections::count() const {
  const std::lock_guard lock(mutex_);
  return open_;
}

void Connections::drain() {
  std::unique_lock lock(mutex_);
  draining_ = true;
  for (const int socket : idle_) ::shutdown(socket, SHUT_RDWR);
  idle_.clear();
  ended_.wait(lock, [this] { return open_ == 0; });
}

}  // namespace idlens::server::http
