#include "server/service/worker_pool.h"

#include <sched.h>

#include <algorithm>

namespace idlens::server {

unsigned usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

WorkerPool::WorkerPool(unsigned workers, std::size_t max_waiting) : max_waiting_(max_waiting) {
  while (threads_.size() < workers) threads_.emplace_back([this] { work(); });
}

WorkerPool::~WorkerPool() {
  const std::lock_guard lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

bool WorkerPool::enqueue(const std::string& owner, std::function<void()> job) {
  {
    const std::lock_guard lock(mutex_);
    auto queue = std::ranges::find(queues_, owner, &Queue::owner);
    if (waiting_ >= 2 * max_waiting_ || (queue != queues_.end() && queue->jobs.size() >= max_waiting_))
      return false;
    if (queue == queues_.end()) queue = queues_.insert(queue, {owner});
    queue->jobs.push_back(std::move(job));
    ++waiting_;
  }
  changed_.notify_one();
  return true;
}

void WorkerPool::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closing_ || !queues_.empty(); });
    if (queues_.empty()) return;
    const std::function<void()> job = std::move(queues_.front().jobs.front());
    queues_.front().jobs.pop_front();
    --waiting_;
    queues_.splice(queues_.end(), queues_, queues_.begin());
    if (queues_.back().jobs.empty()) queues_.pop_back();
    lock.unlock();
    job();
  }
}

}  // namespace idlens::server
