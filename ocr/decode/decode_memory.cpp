#include "ocr/decode/decode_memory.h"

#include <malloc.h>

#include <condition_variable>
#include <mutex>

namespace idlens::ocr {
namespace {

constexpr std::int64_t kUnlimited = std::int64_t{1} << 50;

struct Budget {
  std::mutex mutex;
  std::condition_variable changed;
  std::int64_t for_one = kUnlimited;
  std::int64_t available = kUnlimited;
  // Turns keep small images from starving a large one.
  std::uint64_t turns_given = 0;
  std::uint64_t turns_served = 0;
} budget;

}  // namespace

void limit_decode_memory(std::int64_t bytes, unsigned count) {
  budget.for_one = bytes;
  budget.available = bytes * count;
}

std::int64_t most_decode_bytes() { return budget.for_one; }

MemoryLease::MemoryLease(std::int64_t bytes) : bytes_(bytes) {
  {
    std::unique_lock lock(budget.mutex);
    const std::uint64_t turn = budget.turns_given++;
    budget.changed.wait(lock, [&] { return turn == budget.turns_served && bytes <= budget.available; });
    ++budget.turns_served;
    budget.available -= bytes;
    budget.changed.notify_all();
  }
  // So large an image gets fresh pages, on top of those that smaller ones have left free.
  if (bytes > budget.for_one / 2) ::malloc_trim(0);
}

void MemoryLease::shrink_to(std::int64_t bytes) {
  if (bytes >= bytes_) return;
  const std::lock_guard lock(budget.mutex);
  budget.available += bytes_ - bytes;
  bytes_ = bytes;
  budget.changed.notify_all();
}

}  // namespace idlens::ocr
