#include "server/http/connections.h"

#include <pthread.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace idlens::server::http {
namespace {

/// Images are read on the workers' threads. The default of 8 MiB would take gigabytes of address space.
constexpr std::size_t kStackBytes = std::size_t{512} << 10;
/// Connections that were shut down to make room, and have not yet ended.
constexpr std::size_t kMostClosing = 32;
/// For those, and for the store, downloads and child processes.
constexpr rlim_t kSpareDescriptors = 256;

using Job = std::function<void()>;

/// std::thread cannot be given a stack size.
bool start_thread(Job job) {
  auto owned = std::make_unique<Job>(std::move(job));
  const auto run = [](void* argument) -> void* {
    (*std::unique_ptr<Job>(static_cast<Job*>(argument)))();
    return nullptr;
  };
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, kStackBytes);
  ::pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread;
  Job* argument = owned.release();
  const bool has_started = ::pthread_create(&thread, &attributes, run, argument) == 0;
  if (!has_started) owned.reset(argument);
  ::pthread_attr_destroy(&attributes);
  return has_started;
}

}  // namespace

std::size_t afford_connections(std::size_t wanted) {
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);
  ::getrlimit(RLIMIT_NOFILE, &files);
  rlimit space{};
  ::getrlimit(RLIMIT_AS, &space);
  const rlim_t spare = std::min(kSpareDescriptors, files.rlim_cur / 8);
  return std::min<std::size_t>({wanted, files.rlim_cur - spare, space.rlim_cur / 4 / kStackBytes});
}

Connections::Waiting::Waiting(Connections& connections, int socket, bool is_idle)
    : connections_(connections) {
  const std::lock_guard lock(connections_.mutex_);
  place_ = connections_.waiters_.insert(connections_.waiters_.end(),
                                        {socket, is_idle, std::chrono::steady_clock::now()});
}

Connections::Waiting::~Waiting() {
  const std::lock_guard lock(connections_.mutex_);
  connections_.waiters_.erase(place_);
}

bool Connections::start(std::function<void()> serve) {
  const std::size_t open = count();
  if (open >= limit_ + kMostClosing || (open >= limit_ && !make_room())) return false;
  const std::lock_guard lock(mutex_);
  const bool has_started = start_thread([this, serve = std::move(serve)]() mutable {
    std::exchange(serve, nullptr)();
    const std::lock_guard ending(mutex_);
    --open_;
    ended_.notify_all();
  });
  if (has_started) ++open_;
  return has_started;
}

bool Connections::make_room() {
  const std::lock_guard lock(mutex_);
  const auto slow_since = std::chrono::steady_clock::now() - slow_after_;
  auto chosen =
      std::ranges::find_if(waiters_, [](const Waiter& one) { return one.socket >= 0 && one.is_idle; });
  if (chosen == waiters_.end())
    chosen = std::ranges::find_if(
        waiters_, [&](const Waiter& one) { return one.socket >= 0 && one.since < slow_since; });
  if (chosen == waiters_.end()) return false;
  ::shutdown(std::exchange(chosen->socket, -1), SHUT_RDWR);
  return true;
}

std::size_t Connections::count() const {
  const std::lock_guard lock(mutex_);
  return open_;
}

void Connections::wait_until_closed() {
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [this] { return open_ == 0; });
}

}  // namespace idlens::server::http
