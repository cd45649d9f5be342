#include "ocr/decode/time_allowance.h"

#include <ctime>

#include "ocr/decode/codecs.h"

namespace idlens::ocr {

void TimeAllowance::spend(Duration time) {
  left_ -= time;
  require_within_means(left_ > Duration::zero());
}

TimeAllowance::Duration TimeAllowance::thread_time() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace idlens::ocr
