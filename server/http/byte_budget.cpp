#include "server/http/byte_budget.h"

namespace idlens::server::http {

bool ByteBudget::take(std::size_t bytes, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  const auto place = waiting_.insert(waiting_.end(), bytes);
  const bool granted =
      changed_.wait_for(lock, patience, [&] { return place == waiting_.begin() && bytes <= available_; });
  if (granted) available_ -= bytes;
  waiting_.erase(place);
  changed_.notify_all();
  return granted;
}

void ByteBudget::give_back(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  available_ += bytes;
  changed_.notify_all();
}

}  // namespace idlens::server::http
