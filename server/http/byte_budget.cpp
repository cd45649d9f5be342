#include "server/http/byte_budget.h"

#include <algorithm>

namespace idlens::server::http {
namespace {

constexpr std::chrono::milliseconds kReviewInterval{100};

thread_local std::string current_owner;

}  // namespace

ByteBudget::Share::Share(ByteBudget& budget, std::function<void()> on_drop)
    : budget_(budget), on_drop_(std::move(on_drop)) {
  const std::lock_guard lock(budget_.mutex_);
  place_ = budget_.shares_.insert(budget_.shares_.end(), this);
}

ByteBudget::Share::~Share() {
  const std::lock_guard lock(budget_.mutex_);
  budget_.shares_.erase(place_);
  budget_.available_ += held_;
  budget_.serve_queue();
}

bool ByteBudget::Share::take(std::size_t step, std::size_t need, std::chrono::milliseconds patience) {
  std::unique_lock lock(budget_.mutex_);
  if (step_ == 0) budget_.give_turn(*this);
  step_ = static_cast<std::int64_t>(step);
  need_ = static_cast<std::int64_t>(need);
  state_ = State::kQueued;
  queued_at_ = Clock::now();
  ++budget_.queued_;
  budget_.serve_queue();
  const auto is_settled = [this] { return state_ != State::kQueued || is_dropped_; };
  while (!changed_.wait_for(lock, kReviewInterval, is_settled) && Clock::now() < queued_at_ + patience) {
    // A short wait is no reason to throw away what another client has sent.
    const Clock::time_point now = Clock::now();
    if (now - queued_at_ > budget_.slow_after_ / 2 && !budget_.is_slow(*this, now))
      budget_.drop_slow_transfers();
  }
  --budget_.queued_;
  if (state_ != State::kQueued) return !is_dropped_;
  state_ = State::kAtWork;
  return false;
}

void ByteBudget::Share::mark_arrived() {
  const std::lock_guard lock(budget_.mutex_);
  state_ = State::kAtWork;
}

void ByteBudget::Share::hold_answer(std::size_t bytes) {
  const std::lock_guard lock(budget_.mutex_);
  budget_.available_ += held_;
  held_ = static_cast<std::int64_t>(bytes);
  budget_.available_ -= held_;
  state_ = State::kInTransfer;
  is_dropped_ = false;
  began_ = Clock::now();
  budget_.serve_queue();
  if (budget_.available_ < 0) budget_.drop_slow_transfers();
}

bool ByteBudget::Share::is_dropped() const {
  const std::lock_guard lock(budget_.mutex_);
  return is_dropped_;
}

void ByteBudget::work_for(std::string owner) { current_owner = std::move(owner); }

void ByteBudget::give_turn(Share& share) {
  const auto is_owners = [](const Share* other) {
    return other->step_ > 0 && other->owner_ == current_owner;
  };
  share.owner_ = current_owner;
  share.turn_ = std::ranges::count_if(shares_, is_owners);
  auto place = share.place_;
  while (place != shares_.begin() && !is_owners(*std::prev(place)) &&
         (*std::prev(place))->turn_ > share.turn_)
    --place;
  shares_.splice(place, shares_, share.place_);
}

void ByteBudget::serve_queue() {
  if (queued_ == 0) return;
  // A body that has not begun waits for older ones, so that small ones cannot starve a large one.
  std::int64_t unclaimed = available_;
  for (Share* share : shares_) {
    if (share->state_ != Share::State::kQueued || share->is_dropped_) continue;
    const bool fits = share->need_ <= (share->held_ > 0 ? available_ : unclaimed);
    unclaimed -= fits ? share->step_ : share->need_;
    if (!fits) continue;
    available_ -= share->step_;
    share->held_ += share->step_;
    share->state_ = Share::State::kInTransfer;
    share->began_ += Clock::now() - share->queued_at_;
    share->changed_.notify_one();
  }
}

bool ByteBudget::is_slow(const Share& share, Clock::time_point now) const {
  const Clock::time_point end = share.state_ == Share::State::kQueued ? share.queued_at_ : now;
  return share.state_ != Share::State::kAtWork && end - share.began_ > slow_after_;
}

void ByteBudget::drop_slow_transfers() {
  const Clock::time_point now = Clock::now();
  if (now < next_review_) return;
  next_review_ = now + kReviewInterval;
  const auto drop = [](Share& share) {
    share.is_dropped_ = true;
    share.on_drop_();
    share.changed_.notify_one();
  };
  std::int64_t room = size_ / 3;
  Share* youngest_kept = nullptr;
  bool will_free_some = false;
  for (Share* share : shares_) {
    if (share->held_ == 0) continue;
    if (share->is_dropped_ || !is_slow(*share, now)) {
      will_free_some = will_free_some || share->is_dropped_ || share->state_ != Share::State::kQueued;
    } else if (share->held_ <= room) {
      room -= share->held_;
      youngest_kept = share;
    } else {
      drop(*share);
      will_free_some = true;
    }
  }
  // Prompt bodies that have half arrived may need even the third.
  if (!will_free_some && youngest_kept != nullptr) drop(*youngest_kept);
}

}  // namespace idlens::server::http
