#include "server/scan/scan_service.h"

#include <nlohmann/json.hpp>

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
  EXPECT_EQ(std::get<OrderedJson>(service.get(id)), kept);
  advance(1s);
  EXPECT_THAT(std::get<Failure>(service.get(id)).message, ::testing::HasSubstr("expired"));
}

TEST_F(ScanServiceTest, ImagesAreReturnedButNotKept) {
  storage::ScanStore store = open();
  ScanService service(store, storage::system_now, 1);
  const OrderedJson images{{"main_photo", "data:image/jpeg;base64,AAAA"}, {"document_crop", "data:,BBBB"}};
  const auto kept = std::get<OrderedJson>(service.keep({{"images", images}}, 1h));
  EXPECT_EQ(kept["images"], images);
  EXPECT_EQ(to_text(std::get<OrderedJson>(service.get(kept["scan_id"].get<std::string>()))["images"]),
            R"({"main_photo":null,"document_crop":null})");
}

TEST_F(ScanServiceTest, ABrokenStoreAcknowledgesNothingAndIsNotReady) {
  storage::ScanStore store = open();
  ScanService service(store, storage::system_now, 1);
  EXPECT_FALSE(service.check_ready());
  database().run_script("DROP TABLE scans; DROP TABLE key_check");
  EXPECT_EQ(std::get<Failure>(service.keep(OrderedJson::object(), 1h)).code, Failure::Code::kStoreFault);
  EXPECT_TRUE(service.check_ready());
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
