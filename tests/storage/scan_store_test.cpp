// Opening, scans and expiry, on each database.
#include <future>

#include "storage/sweeper.h"
#include "tests/storage/store_fixture.h"

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

TEST_P(StoreTest, GivesBackWhatWasPutAfterReopening) {
  const std::string id = put(open(), "VARNELL");
  const StoredScan scan = value_of(open().scans.get(id, kOwner));
  EXPECT_EQ(scan.content, "VARNELL");
  EXPECT_EQ(scan.expires_at, now.load() + 1h);
  EXPECT_EQ(sealed_bytes(id).find("VARNELL"), std::string::npos);
  EXPECT_EQ(code_of(open().check_health()), std::nullopt);
}

TEST_P(StoreTest, AWrongOrMissingKeyIsRefusedAndNoNewOneIsMade) {
  const std::string id = put(open(), "content");
  fs::rename(location.key_file, folder / "right.key");
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("is missing"));
  EXPECT_FALSE(fs::exists(location.key_file));

  std::ofstream(location.key_file) << Key::random().to_hex();
  fs::permissions(location.key_file, fs::perms(0600));
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("Wrong key"));

  fs::rename(folder / "right.key", location.key_file);
  EXPECT_EQ(get(open(), id), "content");
}

TEST_P(StoreTest, RefusesANewerSchema) {
  open();
  tamper(GetParam() == "SQLite" ? "PRAGMA user_version = 3" : "UPDATE idlens_format SET version = 3");
  EXPECT_EQ(code_of(try_open()), Code::kNewerFormat);
}

TEST_P(StoreTest, SeveralProcessesCreateAndShareOneStore) {
  constexpr int kProcesses = 4;
  constexpr int kScansEach = 40;
  const auto id_of = [](int process, int scan) { return std::to_string(process * 1000 + scan); };
  std::vector<pid_t> children(kProcesses);
  for (int process = 0; process < kProcesses; ++process) {
    children[process] = start_process([&] {
      Store store = open();
      for (int scan = 0; scan < kScansEach; ++scan) {
        const std::string id = id_of(process, scan);
        EXPECT_FALSE(store.scans.put(id, kOwner, now.load() + 1h, "content " + id, {"recognized"}));
        EXPECT_FALSE(scan % 2 == 1 && store.scans.erase(id, kOwner));
      }
      return store;
    });
  }
  for (const pid_t child : children) EXPECT_EQ(wait_for(child), 0);

  const Store store = open();
  for (int process = 0; process < kProcesses; ++process) {
    for (int scan = 0; scan < kScansEach; scan += 2) {
      EXPECT_EQ(get(store, id_of(process, scan)), "content " + id_of(process, scan));
      EXPECT_EQ(code_of(store.scans.get(id_of(process, scan + 1), kOwner)), Code::kNotFound);
    }
  }
  EXPECT_EQ(value_of(store.usage.this_month(kOwner)).total(), kProcesses * kScansEach);
}

TEST_P(StoreTest, UnknownMalformedExpiredAndForeignIdsGetTheSameAnswer) {
  const Store store = open();
  const std::string expiring = put(store, "a", 10s);
  const std::string lasting = put(store, "b");
  advance(9s);
  EXPECT_EQ(get(store, expiring), "a");
  advance(1s);

  const auto unknown = std::get<StoreError>(store.scans.get(random_id(), kOwner));
  EXPECT_EQ(unknown.code, Code::kNotFound);
  for (const std::string& id : {expiring, std::string(), std::string("\xff"), std::string(1, '\0')}) {
    EXPECT_EQ(std::get<StoreError>(store.scans.get(id, kOwner)).message, unknown.message);
    EXPECT_EQ(code_of(store.scans.erase(id, kOwner)), Code::kNotFound);
    EXPECT_EQ(code_of(store.uploads.find(id, kOwner)), Code::kNotFound);
  }
  EXPECT_EQ(std::get<StoreError>(store.scans.get(lasting, "stranger")).message, unknown.message);
  EXPECT_EQ(code_of(store.scans.erase(lasting, "stranger")), Code::kNotFound);
  EXPECT_EQ(get(store, lasting), "b");
}

TEST_P(StoreTest, AnyFlippedByteIsCaughtAndTheRecordCanStillBeDeleted) {
  const Store store = open();
  const std::string id = put(store, "content");
  const std::string sealed = sealed_bytes(id);
  for (std::size_t i = 0; i < sealed.size(); ++i) {
    std::string damaged = sealed;
    damaged[i] ^= 1;
    tamper("UPDATE scans SET sealed = $1", {sql::Blob{damaged}});
    EXPECT_EQ(code_of(store.scans.get(id, kOwner)), Code::kCorrupt) << "byte " << i;
  }
  tamper("UPDATE scans SET sealed = $1", {sql::Blob{}});
  EXPECT_EQ(code_of(store.scans.get(id, kOwner)), Code::kCorrupt);
  EXPECT_EQ(code_of(store.scans.erase(id, kOwner)), std::nullopt);
}

TEST_P(StoreTest, ARecordCannotBeSwappedProlongedOrGivenAway) {
  const Store store = open();
  const std::string swapped = put(store, "a");
  const std::string prolonged = put(store, "b");
  const std::string given = put(store, "c");
  tamper("UPDATE scans SET sealed = $1 WHERE id = $2", {sql::Blob{sealed_bytes(given)}, swapped});
  tamper("UPDATE scans SET expires_at = expires_at + 1 WHERE id = $1", {prolonged});
  tamper("UPDATE scans SET owner = 'thief' WHERE id = $1", {given});
  EXPECT_EQ(code_of(store.scans.get(swapped, kOwner)), Code::kCorrupt);
  EXPECT_EQ(code_of(store.scans.get(prolonged, kOwner)), Code::kCorrupt);
  EXPECT_EQ(code_of(store.scans.get(given, "thief")), Code::kCorrupt);
}

TEST_P(StoreTest, AReplayKeyHoldsOneScanUntilThatExpires) {
  const Store store = open();
  const Replay replay{"key", "request"};
  const auto put_with_key = [&](std::string_view content) {
    return code_of(store.scans.put(random_id(), kOwner, now.load() + 1h, content, {"recognized"}, replay));
  };
  EXPECT_EQ(code_of(store.scans.get_replay(replay, kOwner)), Code::kNotFound);
  EXPECT_EQ(put_with_key("first"), std::nullopt);
  EXPECT_EQ(put_with_key("second"), Code::kConflict);
  EXPECT_EQ(value_of(store.usage.this_month(kOwner)).total(), 1);
  EXPECT_EQ(value_of(store.scans.get_replay(replay, kOwner)).content, "first");
  EXPECT_EQ(code_of(store.scans.get_replay({"key", "another"}, kOwner)), Code::kConflict);
  EXPECT_EQ(code_of(store.scans.get_replay(replay, "stranger")), Code::kNotFound);
  advance(1h);
  EXPECT_EQ(code_of(store.scans.get_replay(replay, kOwner)), Code::kNotFound);
  EXPECT_EQ(put_with_key("third"), std::nullopt);
}

TEST_P(StoreTest, AListSkipsExpiredDamagedAndForeignScans) {
  const Store store = open();
  put(store, "oldest");
  put(store, "expired", 1s);
  const std::string damaged = put(store, "damaged");
  ASSERT_FALSE(store.scans.put(random_id(), "stranger", now.load() + 1h, "foreign", {"recognized"}));
  put(store, "latest");
  tamper("UPDATE scans SET sealed = $1 WHERE id = $2", {sql::Blob{"\x01"}, damaged});
  advance(1s);
  for (const int page_size : {1, 2, 3}) EXPECT_THAT(list(store, page_size), ElementsAre("latest", "oldest"));
  EXPECT_EQ(value_of(store.scans.list(kOwner, "", 2)).next_cursor, "");
}

TEST_P(StoreTest, ACursorIsItsOwnersAloneAndOutlivesItsScan) {
  const Store store = open();
  put(store, "oldest");
  const std::string latest = put(store, "latest");
  const std::string cursor = value_of(store.scans.list(kOwner, "", 1)).next_cursor;
  ASSERT_FALSE(store.scans.erase(latest, kOwner));
  EXPECT_EQ(value_of(open().scans.list(kOwner, cursor, 1)).scans.at(0).content, "oldest");
  EXPECT_EQ(code_of(store.scans.list("stranger", cursor, 1)), Code::kInvalid);
  for (const char* made_up : {"2", "22", "x"}) {
    EXPECT_EQ(code_of(store.scans.list(kOwner, made_up, 1)), Code::kInvalid);
  }
}

TEST_P(StoreTest, OneSweepErasesEveryExpiredScanAndNoOther) {
  const Store store = open();
  const std::string lasting = put(store, "kept", 2h);
  for (int i = 0; i < 201; ++i) put(store, "gone");
  advance(1h);
  EXPECT_EQ(value_of(store.scans.sweep()), 201);
  EXPECT_EQ(get(store, lasting), "kept");
}

TEST_P(StoreTest, TheSweeperKeepsSweeping) {
  const Store store = open();
  put(store, "content");
  std::promise<int> swept;
  const std::jthread sweeper = start_sweeper(store.scans, 1ms, [&](const Result<int>& erased) {
    if (value_of(erased) > 0) swept.set_value(value_of(erased));
    advance(20min);
  });
  std::future<int> count = swept.get_future();
  ASSERT_EQ(count.wait_for(60s), std::future_status::ready);
  EXPECT_EQ(count.get(), 1);
}

TEST_P(StoreTest, WhatWasSeenExpiredStaysSoWhenTheClockGoesBack) {
  const Store store = open();
  const std::string got = put(store, "got", 1h);
  const std::string listed = put(store, "listed", 2h);
  put(store, "lasting", 3h);
  const std::string upload = filled_upload(store, "the photo");

  advance(1h);
  EXPECT_EQ(code_of(store.scans.get(got, kOwner)), Code::kNotFound);
  EXPECT_EQ(code_of(store.uploads.read(upload, kOwner)), Code::kNotFound);
  advance(-1h);
  EXPECT_EQ(code_of(open().scans.get(got, kOwner)), Code::kNotFound);
  EXPECT_EQ(code_of(open().uploads.read(upload, kOwner)), Code::kNotFound);
  EXPECT_THAT(list(open()), ElementsAre("lasting", "listed"));

  advance(2h);
  EXPECT_THAT(list(store), ElementsAre("lasting"));
  advance(-2h);
  EXPECT_EQ(code_of(open().scans.get(listed, kOwner)), Code::kNotFound);
  EXPECT_EQ(value_of(open().scans.sweep()), 2);
  EXPECT_THAT(list(store), ElementsAre("lasting"));
}

TEST_P(StoreTest, TheStoreWorksOnceAWrongJumpForwardIsCorrected) {
  const Store store = open();
  const std::string old = put(store, "old", 24h);
  advance(8760h);
  EXPECT_THAT(list(store), IsEmpty());
  filled_upload(store, "would wait for a year");
  advance(-8760h);

  const std::string fresh = put(store, "fresh");
  EXPECT_EQ(get(store, fresh), "fresh");
  EXPECT_EQ(code_of(store.scans.get(old, kOwner)), Code::kNotFound);
  EXPECT_EQ(value_of(store.scans.sweep()), 0);
  EXPECT_THAT(list(store), ElementsAre("fresh"));
  EXPECT_THAT(tamper("SELECT id FROM uploads"), IsEmpty());
}

}  // namespace
}  // namespace idlens::storage
