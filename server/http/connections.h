#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>

namespace idlens::server::http {

/// The open connections, each on a thread of its own, so that an idle one delays nobody.
/// Any thread may use it.
class Connections {
 public:
  explicit Connections(std::size_t limit) : limit_(limit) {}

  /// Runs `serve` on a new thread. At the limit, the connection that has been idle longest makes room;
  /// false when none is idle.
  [[nodiscard]] bool start(std::function<void()> serve);

  /// Waits as an idle connection for the socket's next request. False when the connection should close.
  [[nodiscard]] bool await_request(int socket, std::chrono::milliseconds timeout);

  [[nodiscard]] std::size_t count() const;

  /// Closes the idle connections, and waits for the others to finish their requests.
  void drain();

 private:
  const std::size_t limit_;
  mutable std::mutex mutex_;
  std::condition_variable ended_;
  std::size_t open_ = 0;
  std::list<int> idle_;  // Sockets, the longest idle first.
  bool draining_ = false;
};

}  // namespace idlens::server::http
