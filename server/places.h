#pragma once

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

  /// Null when there is none for this owner.
  Place take(const std::string& owner) {
    const std::lock_guard lock(mutex_);
    if (in_all_ >= limits_.all || taken_[owner] >= limits_.each) return nullptr;
    ++in_all_;
    ++taken_[owner];
    return {this, [owner](Places* places) { places->give_back(owner); }};
  }

 private:
  void give_back(const std::string& owner) {
    const std::lock_guard lock(mutex_);
    --in_all_;
    if (--taken_[owner] == 0) taken_.erase(owner);
  }

  const Limits limits_;
  std::mutex mutex_;
  std::map<std::string, int> taken_;
  int in_all_ = 0;
};

}  // namespace idlens::server
