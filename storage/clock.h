#pragma once

#include <chrono>
#include <functional>

namespace idlens::storage {

/// Injected wherever something expires, so that tests need not wait. Must be safe on any thread.
using Clock = std::function<std::chrono::sys_seconds()>;

inline std::chrono::sys_seconds system_now() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

}  // namespace idlens::storage
