// Processor time for one file. Some formats can ask for any amount of work in a few bytes.
#pragma once

#include <chrono>

namespace idlens::ocr {

/// Not the time on the clock, so a busy server refuses no more than an idle one. For one thread at a time.
class TimeAllowance {
 public:
  using Duration = std::chrono::duration<double>;

  explicit TimeAllowance(Duration time) : left_(time) {}

  [[nodiscard]] Duration left() const { return left_; }

  /// Throws a DecodeFailure when the allowance is used up.
  void spend(Duration time);

  /// Spends the time that the step takes on this thread.
  template <typename Step>
  auto spend_on(Step step) {
    const Duration start = thread_time();
    auto result = step();
    spend(thread_time() - start);
    return result;
  }

 private:
  static Duration thread_time();

  Duration left_;
};

}  // namespace idlens::ocr
