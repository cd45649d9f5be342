#include "server/scan/scan_service.h"

#include <nlohmann/json.hpp>

#include "server/tools/tools.h"
#include "tests/storage/store_fixture.h"

namespace idlens::server {
namespace {

using namespace std::chrono_literals;
using ScanServiceTest = storage::StoreFixture;

TEST_F(ScanServiceTest, AKeptResultIsGoneWhenItsHoursAreUp) {
  storage::ScanStore store = open();
  ScanService service(
      store, [this] { return now.load(); }, 1);
  const auto kept = std::get<OrderedJson>(service.keep({{"holder", "someone"}}, 2h));
  const std::string id = kept["scan_id"];
  EXPECT_EQ(kept["meta"]["expires_at"], "2027-01-01T02:00:00Z");

  advance(2h - 1s);
  EXPECT_EQ(std::get<std::string>(service.get(id)), to_text(kept));
  advance(1s);
  EXPECT_THAT(std::get<Failure>(service.get(id)).message, ::testing::HasSubstr("expired"));
}

TEST_F(ScanServiceTest, ImagesAreReturnedButNotKept) {
  storage::ScanStore store = open();
  ScanService service(store, storage::system_now, 1);
  const OrderedJson images{{"main_photo", "data:image/jpeg;base64,AAAA"}, {"document_crop", "data:,BBBB"}};
  const auto kept = std::get<OrderedJson>(service.keep({{"images", images}}, 1h));
  EXPECT_EQ(kept["images"], images);
  EXPECT_THAT(std::get<std::string>(service.get(kept["scan_id"].get<std::string>())),
              ::testing::HasSubstr(R"({"main_photo":null,"document_crop":null})"));
}

TEST_F(ScanServiceTest, ABrokenStoreAcknowledgesNothingAndIsNotReady) {
  storage::ScanStore store = open();
  ScanService service(store, storage::system_now, 1);
  EXPECT_FALSE(service.check_ready());
  database().run_script("DROP TABLE scans; DROP TABLE key_check");
  EXPECT_EQ(std::get<Failure>(service.keep(OrderedJson::object(), 1h)).code, Failure::Code::kStoreFault);
  EXPECT_TRUE(service.check_ready());
}

TEST_F(ScanServiceTest, AScansResourceIsNeverCachedPastItsExpiryAndSubscribersHearOfThatOnce) {
  storage::ScanStore store = open();
  ScanService service(
      store, [this] { return now.load(); }, 1);
  const std::string id = std::get<OrderedJson>(service.keep(OrderedJson::object(), 1h))["scan_id"];
  const mcp::ResourceTemplate scans = scan_template(service);
  const mcp::Resources resources({}, {scans}, 1);
  mcp::Watched watched{"idlens://scans/" + id};

  advance(1h - 5s);
  EXPECT_EQ(std::get<mcp::ResourceContent>(scans.read(id)).caching.ttl, 4s);
  EXPECT_THAT(resources.take_news(watched), ::testing::IsEmpty());
  advance(5s);
  EXPECT_THAT(resources.take_news(watched), ::testing::ElementsAre(::testing::HasSubstr(id)));
  EXPECT_THAT(resources.take_news(watched), ::testing::IsEmpty());
}

TEST_F(ScanServiceTest, OfTwoResultsUnderOneKeyTheFirstStandsUntilItExpires) {
  storage::ScanStore store = open();
  ScanService service(
      store, [this] { return now.load(); }, 1);
  const storage::Replay replay = service.replay_of("key", "request");
  const auto first = std::get<OrderedJson>(service.keep({{"holder", "first"}}, 1h, replay));
  EXPECT_EQ(std::get<OrderedJson>(service.keep({{"holder", "second"}}, 1h, replay)), first);
  EXPECT_EQ(std::get<Failure>(service.get_replay(service.replay_of("key", "other"))).code,
            Failure::Code::kIdempotencyConflict);

  advance(1h);
  EXPECT_EQ(std::get<Failure>(service.get_replay(replay)).code, Failure::Code::kNotFound);
  EXPECT_EQ(std::get<OrderedJson>(service.keep({{"holder", "third"}}, 1h, replay))["holder"], "third");
}

TEST_F(ScanServiceTest, UsageOutlivesTheServiceAndStartsAgainEachMonth) {
  storage::ScanStore store = open();
  const storage::Clock clock = [this] { return now.load(); };
  for (int start = 0; start < 2; ++start)
    ScanService(store, clock, 1).keep({{"meta", {{"status", "recognized"}}}}, 0h);
  ScanService service(store, clock, 1);
  EXPECT_EQ(to_text(std::get<OrderedJson>(service.usage())["scans"]),
            R"({"total":2,"by_status":{"recognized":2}})");
  advance(31 * 24h);
  EXPECT_EQ(to_text(std::get<OrderedJson>(service.usage())["scans"]), R"({"total":0,"by_status":{}})");
}

TEST(WorkerPoolTest, RefusesAJobBeyondItsQueueAndFinishesThoseItTook) {
  std::promise<void> started;
  std::promise<void> release;
  std::optional<std::future<int>> queued;
  {
    WorkerPool pool(1, 1);
    pool.submit([&] {
      started.set_value();
      release.get_future().wait();
    });
    started.get_future().wait();
    queued = pool.submit([] { return 7; });
    EXPECT_FALSE(pool.submit([] { return 8; }));
    release.set_value();
  }
  EXPECT_EQ(queued.value().get(), 7);
}

}  // namespace
}  // namespace idlens::server
