// One caller with many requests does not keep another from its share.
#include <gtest/gtest.h>

#include <future>
#include <optional>

#include "server/http/byte_budget.h"
#include "server/places.h"

namespace idlens::server {
namespace {

using namespace std::chrono_literals;
using http::ByteBudget;

TEST(FairSharesTest, AnOwnersFirstBodyGoesAheadOfAnothersSecond) {
  ByteBudget budget(100, 1h);
  const auto take = [](ByteBudget::Share& share, const char* owner, std::size_t bytes,
                       std::chrono::milliseconds patience) {
    ByteBudget::work_for(owner);
    return share.take(bytes, bytes, patience);
  };
  std::optional<ByteBudget::Share> first(std::in_place, budget, [] {});
  ByteBudget::Share waiting(budget, [] {});
  ASSERT_TRUE(take(*first, "greedy", 60, 0ms));
  auto waited = std::async(std::launch::async, take, std::ref(waiting), "greedy", 90, 1min);
  // Once that one is in the queue, it claims what is left from the same owner's later bodies.
  for (bool was_served = true; was_served;) {
    ByteBudget::Share later(budget, [] {});
    was_served = take(later, "greedy", 10, 0ms);
  }
  ByteBudget::Share other(budget, [] {});
  EXPECT_TRUE(take(other, "modest", 10, 0ms));
  first.reset();
  EXPECT_TRUE(waited.get());
}

TEST(FairSharesTest, AnOwnerWaitsForItsOwnPlacesAndLeavesTheRest) {
  Places places({.each = 4, .all = 6});
  Places::Place held = places.take("greedy", 4);
  ASSERT_TRUE(held);
  EXPECT_FALSE(places.take("greedy"));
  EXPECT_FALSE(places.take("modest", 3));
  EXPECT_TRUE(places.take("modest", 2));
  auto waited = std::async(std::launch::async, [&] { return places.take("greedy", 1, 1min) != nullptr; });
  held.reset();
  EXPECT_TRUE(waited.get());
}

}  // namespace
}  // namespace idlens::server
