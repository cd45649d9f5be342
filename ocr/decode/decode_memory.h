// One budget for all the images that a process decodes and reads at once.
#pragma once

#include <cstdint>

namespace idlens::ocr {

/// An image may take `bytes`, and all together `count` times that. Until this is called there is no limit.
/// Call it before anything is decoded.
void limit_decode_memory(std::int64_t bytes, unsigned count);

/// What one image may take.
std::int64_t most_decode_bytes();

/// A part of the budget, until this is destroyed. A thread that holds one must not wait for another.
class MemoryLease {
 public:
  /// Waits its turn. `bytes` is at most most_decode_bytes().
  explicit MemoryLease(std::int64_t bytes);
  MemoryLease(const MemoryLease&) = delete;
  MemoryLease& operator=(const MemoryLease&) = delete;
  ~MemoryLease() { shrink_to(0); }

  void shrink_to(std::int64_t bytes);

 private:
  std::int64_t bytes_;
};

}  // namespace idlens::ocr
