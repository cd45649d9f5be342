#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>

namespace idlens::server::http {

/// Raises the soft limit on descriptors, and gives how many of the `wanted` connections the process can
/// afford with those and with its address space.
std::size_t afford_connections(std::size_t wanted);

/// The open connections, each on a thread of its own, so that an idle one delays nobody.
/// Any thread may use it.
class Connections {
  struct Waiter {
    int socket;
    bool is_idle;
    std::chrono::steady_clock::time_point since;
  };

 public:
  /// While this exists a connection is waiting for its client, and may be shut down to make room.
  class Waiting {
   public:
    /// An idle connection has no request under way.
    Waiting(Connections& connections, int socket, bool is_idle);
    Waiting(const Waiting&) = delete;
    Waiting& operator=(const Waiting&) = delete;
    ~Waiting();

   private:
    Connections& connections_;
    std::list<Waiter>::iterator place_;
  };

  Connections(std::size_t limit, std::chrono::milliseconds slow_after)
      : limit_(limit), slow_after_(slow_after) {}

  /// Runs `serve`, which must not throw, on a new thread. False when there is no room and none can be made.
  [[nodiscard]] bool start(std::function<void()> serve);
  /// Shuts down the connection that has been idle longest, or else the oldest slow one, if there is any.
  bool make_room();
  [[nodiscard]] std::size_t count() const;
  void wait_until_closed();

 private:
  const std::size_t limit_;
  const std::chrono::milliseconds slow_after_;
  mutable std::mutex mutex_;
  std::condition_variable ended_;
  std::size_t open_ = 0;
  std::list<Waiter> waiters_;  // The oldest first. One that was shut down has no socket.
};

}  // namespace idlens::server::http
