#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

namespace idlens::server {

/// The cores that this process may run on, which in a container or under taskset is fewer than all.
unsigned usable_cores();

/// A fixed number of threads behind a bounded queue for each owner. The owners take turns, so that one
/// with many jobs delays another by one job at most. Any thread may submit.
class WorkerPool {
 public:
  /// `max_waiting` is for one owner. All together may have twice that.
  WorkerPool(unsigned workers, std::size_t max_waiting);
  /// Finishes the jobs that were accepted.
  ~WorkerPool();

  /// Empty when the queue is full.
  template <typename Job>
  std::optional<std::future<std::invoke_result_t<Job>>> submit(const std::string& owner, Job job) {
    auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Job>()>>(std::move(job));
    auto result = task->get_future();
    if (!enqueue(owner, [task] { (*task)(); })) return std::nullopt;
    return result;
  }

  [[nodiscard]] std::size_t size() const { return threads_.size(); }
  [[nodiscard]] std::size_t waiting() const { return waiting_; }

 private:
  struct Queue {
    std::string owner;
    std::deque<std::function<void()>> jobs{};
  };

  bool enqueue(const std::string& owner, std::function<void()> job);
  void work();

  const std::size_t max_waiting_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Queue> queues_;  // None is empty, and the first is next.
  std::atomic<std::size_t> waiting_ = 0;
  bool closing_ = false;
  std::vector<std::jthread> threads_;  // Last, so that they are joined before the rest goes.
};

}  // namespace idlens::server
