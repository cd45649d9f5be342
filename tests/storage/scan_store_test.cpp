#include <future>
#include <random>

#include "storage/sweeper.h"
#include "tests/storage/store_fixture.h"

namespace idlens::storage {
namespace {

using namespace std::chrono_literals;
using ScanStoreTest = StoreFixture;

TEST_F(ScanStoreTest, GivesBackWhatWasPutAfterReopening) {
  std::string id;
  {
    ScanStore store = open();
    id = put(store, "VARNELL");
  }
  ScanStore store = open();
  EXPECT_EQ(get(store, id), "VARNELL");
  EXPECT_EQ(bytes_on_disk().find("VARNELL"), std::string::npos);
}

TEST_F(ScanStoreTest, UnknownExpiredAndForeignIdsGetTheSameAnswer) {
  ScanStore store = open();
  const std::string expiring = put(store, "a", 10s);
  const std::string lasting = put(store, "b");
  advance(9s);
  EXPECT_EQ(get(store, expiring), "a");
  advance(1s);

  const auto unknown = std::get<StoreError>(store.get(random_id(), kOwner));
  EXPECT_EQ(unknown.code, Code::kNotFound);
  EXPECT_EQ(std::get<StoreError>(store.get(expiring, kOwner)).message, unknown.message);
  EXPECT_EQ(std::get<StoreError>(store.get(lasting, "stranger")).message, unknown.message);
  EXPECT_EQ(code_of(store.erase(expiring, kOwner)), Code::kNotFound);
  EXPECT_EQ(code_of(store.erase(lasting, "stranger")), Code::kNotFound);
  EXPECT_EQ(get(store, lasting), "b");
}

TEST_F(ScanStoreTest, AnyFlippedByteIsCaughtAndTheRecordCanStillBeDeleted) {
  ScanStore store = open();
  const std::string id = put(store, "content");
  const std::string sealed = sealed_bytes(id);
  sqlite::Connection disk = database();
  for (std::size_t i = 0; i < sealed.size(); ++i) {
    std::string damaged = sealed;
    damaged[i] ^= 1;
    disk.change("UPDATE scans SET sealed = ?", {sqlite::Blob{damaged}});
    EXPECT_EQ(code_of(store.get(id, kOwner)), Code::kCorrupt) << "byte " << i;
  }
  disk.run_script("UPDATE scans SET sealed = x''");
  EXPECT_EQ(code_of(store.get(id, kOwner)), Code::kCorrupt);
  EXPECT_EQ(code_of(store.erase(id, kOwner)), std::nullopt);
}

TEST_F(ScanStoreTest, ARecordCannotBeSwappedProlongedOrGivenAway) {
  ScanStore store = open();
  const std::string swapped = put(store, "a");
  const std::string prolonged = put(store, "b");
  const std::string given = put(store, "c");
  sqlite::Connection disk = database();
  disk.change("UPDATE scans SET sealed = ? WHERE id = ?", {sqlite::Blob{sealed_bytes(given)}, swapped});
  disk.change("UPDATE scans SET expires_at = expires_at + 1 WHERE id = ?", {prolonged});
  disk.change("UPDATE scans SET owner = 'thief' WHERE id = ?", {given});
  EXPECT_EQ(code_of(store.get(swapped, kOwner)), Code::kCorrupt);
  EXPECT_EQ(code_of(store.get(prolonged, kOwner)), Code::kCorrupt);
  EXPECT_EQ(code_of(store.get(given, "thief")), Code::kCorrupt);
}

TEST_F(ScanStoreTest, DeleteLeavesNoBytesInTheFileOrItsLog) {
  ScanStore store = open();
  const std::string id = put(store, "content");
  const std::string sealed = sealed_bytes(id);
  ASSERT_NE(bytes_on_disk().find(sealed), std::string::npos);
  ASSERT_EQ(code_of(store.erase(id, kOwner)), std::nullopt);
  EXPECT_EQ(bytes_on_disk().find(sealed), std::string::npos);
  EXPECT_EQ(bytes_on_disk().find(id), std::string::npos);
}

// SQLite moves rows between pages as their neighbours go, and secure_delete alone misses some old copies.
TEST_F(ScanStoreTest, SweepsLeaveNoBytesHoweverRowsHaveMoved) {
  constexpr int kBatches = 20;
  const auto backend = std::get<0>(open_sqlite_backend(data_dir));
  const auto expiry_of = [&](int batch) { return now.load() + 1h * batch; };
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    const int batch = random() % kBatches;
    backend->insert({random_id(), "owner", expiry_of(batch), std::string(600 + random() % 600, 'A' + batch)});
  }
  for (int batch = 0; batch < kBatches; ++batch) {
    const std::string piece(16, 'A' + batch);
    ASSERT_NE(bytes_on_disk().find(piece), std::string::npos);
    backend->erase_expired(expiry_of(batch), 3000);
    EXPECT_EQ(bytes_on_disk().find(piece), std::string::npos) << "batch " << batch;
  }
}

TEST_F(ScanStoreTest, ADeleteThatAReaderKeepsOnDiskSaysSoAndTheNextSweepFinishesIt) {
  ScanStore store = open();
  const std::string id = put(store, "content");
  const std::string sealed = sealed_bytes(id);
  {
    sqlite::Connection backup = database();
    const sqlite::Query reading(backup, "SELECT * FROM scans");
    EXPECT_EQ(code_of(store.erase(id, kOwner)), Code::kUnavailable);
  }
  EXPECT_EQ(code_of(store.get(id, kOwner)), Code::kNotFound);
  EXPECT_EQ(std::get<int>(store.sweep()), 0);
  EXPECT_EQ(bytes_on_disk().find(sealed), std::string::npos);
}

TEST_F(ScanStoreTest, OneSweepErasesEveryExpiredScanAndNoOther) {
  ScanStore store = open();
  const std::string lasting = put(store, "kept", 2h);
  for (int i = 0; i < 501; ++i) put(store, "gone");
  advance(1h);
  EXPECT_EQ(std::get<int>(store.sweep()), 501);
  EXPECT_EQ(get(store, lasting), "kept");
}

TEST_F(ScanStoreTest, AListSkipsExpiredDamagedAndForeignScans) {
  ScanStore store = open();
  put(store, "oldest");
  put(store, "expired", 1s);
  const std::string damaged = put(store, "damaged");
  ASSERT_EQ(code_of(store.put(random_id(), "stranger", now.load() + 1h, "foreign")), std::nullopt);
  put(store, "latest");
  database().change("UPDATE scans SET sealed = x'01' WHERE id = ?", {damaged});
  advance(1s);

  const auto page = std::get<0>(store.list(kOwner, INT64_MAX, 2));
  ASSERT_EQ(page.size(), 2);
  EXPECT_EQ(page[0].content, "latest");
  EXPECT_EQ(page[1].content, "oldest");
  EXPECT_TRUE(std::get<0>(store.list(kOwner, page[1].position, 2)).empty());
}

TEST_F(ScanStoreTest, AnUploadIsSealedWrittenOnceAndItsOwnersAlone) {
  UploadStore uploads = open().uploads();
  const std::string id = std::get<Upload>(uploads.create(kOwner, "a note")).id;
  EXPECT_EQ(code_of(uploads.read(id, kOwner)), Code::kConflict);
  EXPECT_EQ(code_of(uploads.fill(id, "stranger", "theirs")), Code::kNotFound);
  EXPECT_EQ(code_of(uploads.fill(id, kOwner, "the photo")), std::nullopt);
  EXPECT_EQ(code_of(uploads.fill(id, kOwner, "another")), Code::kConflict);
  EXPECT_EQ(code_of(uploads.read(id, "stranger")), Code::kNotFound);
  EXPECT_EQ(std::get<std::string>(uploads.read(id, kOwner)), "the photo");
  EXPECT_EQ(std::get<Upload>(uploads.find(id, kOwner)).note, "a note");
  EXPECT_EQ(bytes_on_disk().find("the photo"), std::string::npos);
  EXPECT_EQ(code_of(uploads.erase(id, kOwner)), std::nullopt);
  EXPECT_EQ(code_of(uploads.erase(id, kOwner)), Code::kNotFound);
}

TEST_F(ScanStoreTest, AnUploadExpiresAndIsSweptWithoutATrace) {
  ScanStore store = open();
  UploadStore uploads = store.uploads();
  const std::string id = std::get<Upload>(uploads.create(kOwner, "")).id;
  ASSERT_EQ(code_of(uploads.fill(id, kOwner, "the photo")), std::nullopt);
  sqlite::Connection disk = database();
  const std::string sealed = sqlite::Query(disk, "SELECT sealed_file FROM uploads").bytes(0);
  ASSERT_NE(bytes_on_disk().find(sealed), std::string::npos);
  advance(kUploadLifetime);
  EXPECT_EQ(code_of(uploads.read(id, kOwner)), Code::kNotFound);
  ASSERT_EQ(code_of(store.sweep()), std::nullopt);
  EXPECT_EQ(bytes_on_disk().find(sealed), std::string::npos);
}

TEST_F(ScanStoreTest, OnlySoManyUploadsMayWait) {
  UploadStore uploads = open().uploads();
  database().change(
      "WITH n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < ?) "
      "INSERT INTO uploads (id, owner, expires_at, sealed_note) SELECT i, '', 0, x'' FROM n",
      {kMaxUploadLoad.count - 1});
  EXPECT_EQ(code_of(uploads.create(kOwner, "")), std::nullopt);
  EXPECT_EQ(code_of(uploads.create(kOwner, "")), Code::kFull);
}

TEST_F(ScanStoreTest, TheSweeperKeepsSweeping) {
  ScanStore store = open();
  put(store, "content");
  std::promise<int> swept;
  const std::jthread sweeper = start_sweeper(store, 1ms, [&](const Result<int>& erased) {
    if (std::get<int>(erased) > 0) swept.set_value(std::get<int>(erased));
    advance(20min);
  });
  std::future<int> count = swept.get_future();
  ASSERT_EQ(count.wait_for(60s), std::future_status::ready);
  EXPECT_EQ(count.get(), 1);
}

}  // namespace
}  // namespace idlens::storage
