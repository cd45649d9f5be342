#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <list>
#include <mutex>
#include <string>

namespace idlens::server::http {

/// Bounds the memory that all requests hold together. Any thread may use it.
///
/// A body is charged as it arrives, so one that is only declared costs nothing. It is given its next step
/// only while all that it may still need is free: whichever was served last can then finish, and bodies that
/// have half arrived never wait for each other in a ring. When slow transfers keep a prompt one waiting, the
/// oldest of them keep a third of the budget, and the others are dropped. Owners take turns, so that one
/// with many bodies waiting delays another by one at most.
class ByteBudget {
  using Clock = std::chrono::steady_clock;

 public:
  /// What one request holds, until this is destroyed.
  class Share {
   public:
    /// `on_drop` is called on another thread, and must make the transfer give up.
    Share(ByteBudget& budget, std::function<void()> on_drop);
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share();

    /// Takes `step` of the `need` that the body may still have. False after `patience`, or when dropped.
    [[nodiscard]] bool take(std::size_t step, std::size_t need, std::chrono::milliseconds patience);
    /// The client is no longer waited for.
    void mark_arrived();
    /// Swaps the body for its answer. That exists already, so it is charged even beyond the budget.
    void hold_answer(std::size_t bytes);
    [[nodiscard]] bool is_dropped() const;

   private:
    friend class ByteBudget;
    enum class State : std::uint8_t { kInTransfer, kQueued, kAtWork };

    ByteBudget& budget_;
    std::function<void()> on_drop_;
    std::list<Share*>::iterator place_;
    std::condition_variable changed_;
    State state_ = State::kInTransfer;
    bool is_dropped_ = false;
    std::string owner_;
    /// How many bodies its owner had under way before it. The last of all, until it first takes a step.
    std::ptrdiff_t turn_ = std::numeric_limits<std::ptrdiff_t>::max();
    std::int64_t held_ = 0;
    std::int64_t step_ = 0;
    std::int64_t need_ = 0;
    Clock::time_point began_ = Clock::now();  // Moved on by the time spent in the queue.
    Clock::time_point queued_at_;
  };

  ByteBudget(std::size_t bytes, std::chrono::milliseconds slow_after)
      : size_(static_cast<std::int64_t>(bytes)), available_(size_), slow_after_(slow_after) {}

  /// Names the owner of the bodies that this thread reads from now on.
  static void work_for(std::string owner);

 private:
  void give_turn(Share& share);
  void serve_queue();
  void drop_slow_transfers();
  [[nodiscard]] bool is_slow(const Share& share, Clock::time_point now) const;

  const std::int64_t size_;
  std::int64_t available_;
  const std::chrono::milliseconds slow_after_;
  std::mutex mutex_;
  std::list<Share*> shares_;  // By turn, and then the oldest first.
  std::size_t queued_ = 0;
  Clock::time_point next_review_;
};

}  // namespace idlens::server::http
