#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace idlens::server {

/// A limited number of something, of which no caller may take all. Any thread may use it.
class Places {
 public:
  struct Limits {
    int each;
    int all;
  };
  /// Given back when it goes, which must be before the Places do.
  using Place = std::unique_ptr<Places, std::function<void(Places*)>>;

  explicit Places(Limits limits) : limits_(limits) {}

  /// Null when there are not `count` for this owner within `patience`.
  Place take(const std::string& owner, int count = 1, std::chrono::milliseconds patience = {}) {
    std::unique_lock lock(mutex_);
    const auto has_room = [&] {
      const int taken = taken_.contains(owner) ? taken_.at(owner) : 0;
      return in_all_ + count <= limits_.all && taken + count <= limits_.each;
    };
    if (!given_back_.wait_for(lock, patience, has_room)) return nullptr;
    in_all_ += count;
    taken_[owner] += count;
    return {this, [owner, count](Places* places) { places->give_back(owner, count); }};
  }

 private:
  void give_back(const std::string& owner, int count) {
    const std::lock_guard lock(mutex_);
    in_all_ -= count;
    if ((taken_[owner] -= count) == 0) taken_.erase(owner);
    given_back_.notify_all();
  }

  const Limits limits_;
  std::mutex mutex_;
  std::condition_variable given_back_;
  std::map<std::string, int> taken_;
  int in_all_ = 0;
};

}  // namespace idlens::server
