// How far a batch has come, on standard error when that is a terminal.
#pragma once

#include <chrono>
#include <cstddef>

namespace idlens::server {

/// Whether standard error is a terminal.
bool is_watched();

/// For the one thread that prints.
class ProgressBar {
 public:
  ProgressBar(std::size_t total, const char* unit) : total_(total), unit_(unit) {}

  void show(std::size_t done) const;
  /// Call before anything else is printed.
  void erase() const;

 private:
  std::size_t total_;
  const char* unit_;
  bool is_shown_ = is_watched();
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace idlens::server
