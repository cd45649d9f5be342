// Rotating the key, and copying to PostgreSQL.
#include "storage/key_file.h"
#include "storage/key_rotation.h"
#include "storage/store_copy.h"
#include "tests/storage/store_fixture.h"

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// One of everything that a store holds.
class Contents {
 public:
  Contents(const Store& store, std::chrono::sys_seconds now)
      : secret_(value_of(store.keys.create("shop", {.monthly_quota = 9}))),
        revoked_(value_of(store.keys.create("closed", {.rate_limit = 3}))),
        owner_(value_of(store.keys.find(secret_)).owner),
        empty_upload_(value_of(store.uploads.create(owner_, "a note")).id),
        upload_(value_of(store.uploads.create(owner_, "")).id) {
    EXPECT_FALSE(store.keys.revoke("closed"));
    EXPECT_FALSE(store.uploads.fill(upload_, owner_, "the photo"));
    EXPECT_FALSE(store.scans.put("z", owner_, now + 1h, "first", {"recognized"}, replay_in(store)));
    EXPECT_FALSE(store.scans.put("a", owner_, now + 1h, "second", {"unreadable"}));
  }

  void expect_in(const Store& store) const {
    EXPECT_EQ(value_of(store.keys.find(secret_)).monthly_quota, 9);
    EXPECT_EQ(code_of(store.keys.find(revoked_)), Code::kNotFound);
    EXPECT_EQ(value_of(store.scans.get_replay(replay_in(store), owner_)).content, "first");
    EXPECT_EQ(value_of(store.scans.list(owner_, "", 9)).scans.at(0).content, "second");
    EXPECT_EQ(value_of(store.uploads.find(empty_upload_, owner_)).note, "a note");
    EXPECT_EQ(value_of(store.uploads.read(upload_, owner_)), "the photo");
    EXPECT_EQ(value_of(store.usage.this_month(owner_)).total(), 2);
  }

 private:
  static Replay replay_in(const Store& store) {
    return {store.scans.digest("key"), store.scans.digest("request")};
  }

  std::string secret_;
  std::string revoked_;
  std::string owner_;
  std::string empty_upload_;
  std::string upload_;
};

TEST_P(StoreTest, ARotationKeepsEverythingAndTheOldKeyOpensNothing) {
  const Contents contents(open(), now);
  const std::string damaged = put(open(), "content");
  tamper("UPDATE scans SET expires_at = expires_at + 1 WHERE id = $1", {damaged});
  for (int round = 0; round < 2; ++round) {
    const std::string old_key = testing::contents_of(location.key_file);
    const std::string old_seal = sealed_bytes("z");
    const Rotation rotation = value_of(rotate_key(location));
    EXPECT_EQ(rotation.resealed, 7);
    EXPECT_EQ(rotation.damaged, 1);
    EXPECT_EQ(bytes_on_disk().find(old_seal), std::string::npos);
    contents.expect_in(open());
    EXPECT_EQ(testing::contents_of(rotation.old_key_file), old_key);
    EXPECT_EQ(code_of(open_store({location.data_dir, rotation.old_key_file, location.database_url}, clock())),
              Code::kBadKey);
  }
}

TEST_P(StoreTest, AProcessWithTheOldKeyStoresNothingAndSaysWhy) {
  const Store stale = open();
  const std::string id = put(stale, "content");
  value_of(rotate_key(location));
  EXPECT_EQ(code_of(stale.scans.put("id", kOwner, now.load() + 1h, "lost", {"recognized"})), Code::kBadKey);
  EXPECT_EQ(code_of(stale.uploads.create(kOwner, "")), Code::kBadKey);
  EXPECT_EQ(code_of(stale.keys.create("shop")), Code::kBadKey);
  EXPECT_EQ(code_of(stale.scans.get(id, kOwner)), Code::kBadKey);
  EXPECT_EQ(code_of(stale.scans.list(kOwner, "", 9)), Code::kBadKey);
  EXPECT_EQ(code_of(stale.check_health()), Code::kBadKey);
}

TEST_P(StoreTest, EveryScanAcknowledgedDuringARotationIsReadWithTheNewKey) {
  open();
  std::atomic<int> started = 0;
  std::atomic<int> stored = 0;
  on_replicas(4, [&](const Store& store) {
    const bool rotates = ++started == 4;
    for (int i = 0; !store.scans.put(random_id(), kOwner, now.load() + 1h, "content", {"recognized"}); ++i) {
      ++stored;
      if (rotates && i == 10) value_of(rotate_key(location));
    }
  });
  EXPECT_GT(stored, 10);
  EXPECT_EQ(list(open()).size(), stored);
}

TEST_P(StoreTest, ARotationCutShortOnEitherSideOfItsCommitIsFinishedByTheNext) {
  const Contents contents(open(), now);
  const std::string next_key = load_master_key(next_key_file(location.key_file), IfMissing::kCreate).to_hex();
  contents.expect_in(open());
  const Rotation rotation = value_of(rotate_key(location));
  EXPECT_FALSE(rotation.was_under_way);

  fs::rename(location.key_file, next_key_file(location.key_file));
  fs::rename(rotation.old_key_file, location.key_file);
  contents.expect_in(open());
  EXPECT_TRUE(value_of(rotate_key(location)).was_under_way);
  EXPECT_EQ(open().master_key.to_hex(), next_key);
  EXPECT_FALSE(fs::exists(next_key_file(location.key_file)));
}

TEST_P(StoreTest, ARotationThatFindsNoStoreLeavesTheKeyAlone) {
  const std::string key = load_master_key(location.key_file, IfMissing::kCreate).to_hex();
  EXPECT_THAT(std::get<StoreError>(rotate_key(location)).message, HasSubstr("no store there"));
  EXPECT_EQ(load_master_key(location.key_file, IfMissing::kRefuse).to_hex(), key);
}

class CopyTest : public StoreFixture {
 protected:
  Store open_target() { return value_of(open_store(target, clock())); }

  StoreLocation target{location.data_dir, location.key_file, new_postgres_url()};
};

TEST_F(CopyTest, EverythingArrivesEvenAfterARotation) {
  const Contents contents(open(), now);
  value_of(rotate_key(location));
  const Store started_early = open_target();
  EXPECT_EQ(value_of(copy_to_postgres(target)).at("scans"), 2);
  contents.expect_in(open_target());
  contents.expect_in(open());
  EXPECT_EQ(code_of(started_early.check_health()), Code::kBadKey) << "its digests would differ";
}

TEST_F(CopyTest, NoDeletedOrExpiredScanReturns) {
  EXPECT_THAT(std::get<StoreError>(copy_to_postgres(target)).message, HasSubstr("no store there"));
  const std::string deleted_here = put(open(), "deleted here");
  const std::string deleted_there = put(open(), "deleted there");
  put(open(), "expired", 1s);
  advance(1s);
  list(open());
  advance(-1s);
  value_of(copy_to_postgres(target));
  {
    const Store running = open();
    EXPECT_THAT(std::get<StoreError>(copy_to_postgres(target)).message, HasSubstr("Stop it first"));
    ASSERT_FALSE(running.scans.erase(deleted_here, kOwner));
    put(running, "late");
  }
  value_of(copy_to_postgres(target));
  EXPECT_THAT(list(open_target()), ElementsAre("late", "deleted there"));

  ASSERT_FALSE(open_target().scans.erase(deleted_there, kOwner));
  EXPECT_THAT(std::get<StoreError>(copy_to_postgres(target)).message, HasSubstr("has been in use"));
  EXPECT_THAT(list(open_target()), ElementsAre("late"));
}

TEST_F(CopyTest, NoMessageQuotesTheUrlsPassword) {
  const std::string nowhere = "host=" + (folder / "nowhere").string();
  for (const std::string& url :
       {"postgresql://user:hunter2@/db?" + nowhere, "postgresql://user:a@hunter2@/db?" + nowhere,
        "postgresql://user:hunter2/a@/db?" + nowhere, "postgresql://user:hunter2%zz@/db?" + nowhere,
        "postgresql:///db?password=hunter2&oops&" + nowhere, "mysql://user:hunter2@/db?" + nowhere,
        nowhere + " password=hunter2"}) {
    target.database_url = url;
    EXPECT_THAT(std::get<StoreError>(open_store(target, clock())).message,
                ::testing::Not(HasSubstr("hunter2")));
  }
}

}  // namespace
}  // namespace idlens::storage
