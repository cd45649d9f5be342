#include "server/service/service.h"

#include <gmock/gmock.h>

#include "server/tools/tools.h"
#include "tests/temporary_folder.h"

namespace idlens::server {
namespace {

using namespace std::chrono_literals;

class ServiceTest : public ::testing::Test {
 protected:
  void advance(std::chrono::seconds time) { now = now.load() + time; }

  Outcome<OrderedJson> keep(std::chrono::hours lifetime, OrderedJson result = {},
                            const storage::Replay& replay = {}) {
    result["meta"]["status"] = "recognized";
    return service.scans.keep(caller, std::move(result), lifetime, replay);
  }
  std::string kept_id(std::chrono::hours lifetime) {
    return std::get<OrderedJson>(keep(lifetime))["scan_id"];
  }

  testing::TemporaryFolder folder;
  std::atomic<std::chrono::sys_seconds> now{std::chrono::sys_days(std::chrono::year(2027) / 1 / 1)};
  storage::Clock clock = [this] { return now.load(); };
  storage::Store store =
      std::get<storage::Store>(storage::open_store({folder / "data", folder / "master.key"}, clock));
  Service service{store, std::get<ImageRoots>(ImageRoots::open({})), {}, clock};
  Caller caller;
};

TEST_F(ServiceTest, AKeptResultIsGoneWhenItsHoursAreUp) {
  const auto kept = std::get<OrderedJson>(keep(2h, {{"holder", "someone"}}));
  const std::string id = kept["scan_id"];
  EXPECT_EQ(kept["meta"]["expires_at"], "2027-01-01T02:00:00Z");

  advance(2h - 1s);
  EXPECT_EQ(std::get<KeptScan>(service.scans.get(caller, id)).json, to_text(kept));
  advance(1s);
  EXPECT_THAT(std::get<Failure>(service.scans.get(caller, id)).message, ::testing::HasSubstr("expired"));
}

TEST_F(ServiceTest, ImagesAreReturnedButNotKept) {
  const OrderedJson images{{"main_photo", "data:image/jpeg;base64,AAAA"}, {"document_crop", "data:,BBBB"}};
  const auto kept = std::get<OrderedJson>(keep(1h, {{"images", images}}));
  EXPECT_EQ(kept["images"], images);
  EXPECT_THAT(std::get<KeptScan>(service.scans.get(caller, kept["scan_id"].get<std::string>())).json,
              ::testing::HasSubstr(R"({"main_photo":null,"document_crop":null})"));
}

TEST_F(ServiceTest, AScansResourceIsNeverCachedPastItsExpiryAndSubscribersHearOfThatOnce) {
  const std::string id = kept_id(1h);
  const mcp::ResourceTemplate scans = scan_template(service);
  const mcp::Resources resources({}, {scans}, 1);
  mcp::Watched watched{"idlens://scans/" + id};

  advance(1h - 5s);
  EXPECT_EQ(std::get<mcp::ResourceContent>(scans.read(id, caller)).caching.ttl, 4s);
  EXPECT_THAT(resources.take_news(watched, caller), ::testing::IsEmpty());
  advance(5s);
  EXPECT_THAT(resources.take_news(watched, caller), ::testing::ElementsAre(::testing::HasSubstr(id)));
  EXPECT_THAT(resources.take_news(watched, caller), ::testing::IsEmpty());
}

TEST_F(ServiceTest, OfTwoResultsUnderOneKeyTheFirstStandsUntilItExpires) {
  KeptScans& scans = service.scans;
  const storage::Replay replay = scans.replay_of(caller, "key", "request");
  const auto first = std::get<OrderedJson>(keep(1h, {{"holder", "first"}}, replay));
  EXPECT_EQ(std::get<OrderedJson>(keep(1h, {{"holder", "second"}}, replay)), first);
  EXPECT_EQ(std::get<Failure>(scans.get_replay(caller, scans.replay_of(caller, "key", "other"))).code,
            Failure::Code::kIdempotencyConflict);

  advance(1h);
  EXPECT_EQ(std::get<Failure>(scans.get_replay(caller, replay)).code, Failure::Code::kNotFound);
  EXPECT_EQ(std::get<OrderedJson>(keep(1h, {{"holder", "third"}}, replay))["holder"], "third");
}

TEST_F(ServiceTest, AQuotaIsRenewedAtTheTurnOfTheMonth) {
  caller.monthly_quota = 2;
  keep(0h);
  keep(1h);
  advance(30 * 24h);
  EXPECT_EQ(service.allowance.admit(caller).value().retry_after, 24h);
  EXPECT_EQ(std::get<Failure>(keep(0h)).retry_after, 24h);
  EXPECT_EQ(to_text(std::get<OrderedJson>(service.allowance.usage(caller))["scans"]),
            R"({"total":2,"by_status":{"recognized":2}})");
  advance(24h);
  EXPECT_FALSE(service.allowance.admit(caller));
  EXPECT_EQ(std::get<OrderedJson>(service.allowance.usage(caller))["remaining"], 2);
}

TEST(PlacesTest, NoOwnerTakesAllAndAPlaceComesBack) {
  Places places({.each = 1, .all = 2});
  Places::Place first = places.take("a");
  EXPECT_FALSE(places.take("a"));
  const Places::Place second = places.take("b");
  EXPECT_TRUE(first && second && !places.take("c"));
  first.reset();
  EXPECT_TRUE(places.take("a"));
}

TEST(WorkerPoolTest, OwnersTakeTurns) {
  std::promise<void> release;
  std::string order;
  {
    WorkerPool pool(1, 3);
    pool.submit("first", [&] { release.get_future().wait(); });
    for (const char owner : std::string("aaab")) pool.submit({owner}, [&order, owner] { order += owner; });
    release.set_value();
  }
  EXPECT_EQ(order, "abaa");
}

TEST(WorkerPoolTest, RefusesAJobBeyondItsQueueAndFinishesThoseItTook) {
  std::promise<void> started;
  std::promise<void> release;
  std::optional<std::future<int>> queued;
  {
    WorkerPool pool(1, 1);
    pool.submit("owner", [&] {
      started.set_value();
      release.get_future().wait();
    });
    started.get_future().wait();
    queued = pool.submit("owner", [] { return 7; });
    EXPECT_FALSE(pool.submit("owner", [] { return 8; }));
    release.set_value();
  }
  EXPECT_EQ(queued.value().get(), 7);
}

}  // namespace
}  // namespace idlens::server
