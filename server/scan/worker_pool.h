#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace idlens::server {

/// The cores that this process may run on, which in a container or under taskset is fewer than all.
unsigned usable_cores();

/// A fixed number of threads behind a bounded queue. Any thread may submit.
class WorkerPool {
 public:
  WorkerPool(unsigned workers, std::size_t max_waiting);
  /// Finishes the jobs that were accepted.
  ~WorkerPool();

  /// Empty when the queue is full.
  template <typename Job>
  std::optional<std::future<std::invoke_result_t<Job>>> submit(Job job) {
    auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Job>()>>(std::move(job));
    auto result = task->get_future();
    if (!enqueue([task] { (*task)(); })) return std::nullopt;
    return result;
  }

 private:
  bool enqueue(std::function<void()> job);
  void work();

  const std::size_t max_waiting_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> waiting_;
  bool closing_ = false;
  std::vector<std::jthread> threads_;  // Last, so that they are joined before the rest goes.
};

}  // namespace idlens::server
