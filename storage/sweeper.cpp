#include "storage/sweeper.h"

#include <condition_variable>
#include <mutex>

namespace idlens::storage {

std::jthread start_sweeper(const ScanStore& store, std::chrono::milliseconds interval,
                           std::function<void(const Result<int>&)> report) {
  return std::jthread([&store, interval, report = std::move(report)](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    do {
      report(store.sweep(stop));
    } while (!sleep.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); }));
  });
}

}  // namespace idlens::storage
