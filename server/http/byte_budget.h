#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <list>
#include <mutex>

namespace idlens::server::http {

/// Bounds the memory that all requests hold together. Any thread may use it.
class ByteBudget {
 public:
  explicit ByteBudget(std::size_t bytes) : available_(bytes) {}

  /// First come, first served, so that small requests cannot starve a large one. False after `patience`.
  [[nodiscard]] bool take(std::size_t bytes, std::chrono::milliseconds patience);
  void give_back(std::size_t bytes);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t available_;
  std::list<std::size_t> waiting_;
};

}  // namespace idlens::server::http
