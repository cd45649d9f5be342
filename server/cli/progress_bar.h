// How far a batch has come, on standard error when that is a terminal.
#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

namespace idlens::server {

/// For the one thread that prints.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t files);

  void show(std::size_t done) const;
  /// Call before anything else is printed.
  void erase() const;
  /// Leaves this line in its place, after a batch of several files.
  void finish(std::string_view summary) const;

 private:
  std::size_t files_;
  bool is_shown_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace idlens::server
