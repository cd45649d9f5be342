// Uploads, usage and API keys, on each database.
#include "tests/storage/store_fixture.h"

namespace idlens::storage {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::MatchesRegex;
using ::testing::Pair;

TEST_P(StoreTest, AnUploadIsSealedWrittenOnceAndItsOwnersAlone) {
  const UploadStore uploads = open().uploads;
  const std::string id = value_of(uploads.create(kOwner, "a note")).id;
  EXPECT_FALSE(value_of(uploads.find(id, kOwner)).has_file);
  EXPECT_EQ(code_of(uploads.read(id, kOwner)), Code::kConflict);
  EXPECT_EQ(code_of(uploads.fill(id, "stranger", "theirs")), Code::kNotFound);
  EXPECT_EQ(code_of(uploads.fill(id, kOwner, "the photo")), std::nullopt);
  EXPECT_EQ(code_of(uploads.fill(id, kOwner, "another")), Code::kConflict);
  EXPECT_EQ(code_of(uploads.read(id, "stranger")), Code::kNotFound);
  EXPECT_EQ(code_of(uploads.erase(id, "stranger")), Code::kNotFound);
  EXPECT_EQ(value_of(uploads.read(id, kOwner)), "the photo");
  EXPECT_EQ(value_of(uploads.find(id, kOwner)).note, "a note");
  EXPECT_EQ(value_of(uploads.find(id, std::nullopt)).owner, kOwner);
  EXPECT_EQ(tamper("SELECT sealed_file FROM uploads").at(0)[0].bytes.find("the photo"), std::string::npos);
  EXPECT_EQ(code_of(uploads.erase(id, kOwner)), std::nullopt);
  EXPECT_EQ(code_of(uploads.erase(id, kOwner)), Code::kNotFound);
}

TEST_P(StoreTest, AnUploadOfTheLargestSizeComesBackWhole) {
  const Store store = open();
  const std::string file(std::size_t{25} << 20, 'x');
  EXPECT_TRUE(value_of(store.uploads.read(filled_upload(store, file), kOwner)) == file);
}

TEST_P(StoreTest, OnlySoManyUploadsMayWaitForOneOwnerAndInAll) {
  const UploadStore uploads = open().uploads;
  const auto add = [&](std::string_view owner, std::int64_t count) {
    tamper(
        "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < $1) "
        "INSERT INTO uploads (id, owner, expires_at, sealed_note) SELECT $2 || i, $2, 0, $3 FROM n",
        {count, owner, sql::Blob{}});
  };
  add(kOwner, kMaxUploadsOfOwner.count - 1);
  EXPECT_EQ(code_of(uploads.create(kOwner, "")), std::nullopt);
  EXPECT_EQ(code_of(uploads.create(kOwner, "")), Code::kFull);
  add("crowd", kMaxUploadsInAll.count - kMaxUploadsOfOwner.count - 1);
  EXPECT_EQ(code_of(uploads.create("another", "")), std::nullopt);
  EXPECT_EQ(code_of(uploads.create("another", "")), Code::kFull);
}

TEST_P(StoreTest, AScanIsStoredCountedAndUsesItsUploadsAllTogetherOrNotAtAll) {
  const Store store = open();
  const std::string front = filled_upload(store, "front");
  const auto put_as = [&](std::string_view owner, const Charge& charge) {
    return code_of(store.scans.put(random_id(), owner, now.load() + 1h, "content", charge));
  };
  EXPECT_EQ(put_as(kOwner, {"recognized", 0, {front}}), Code::kOverQuota);
  EXPECT_EQ(put_as(kOwner, {"recognized", 1, {front, "gone"}}), Code::kUploadGone);
  EXPECT_EQ(put_as("stranger", {"recognized", 1, {front}}), Code::kUploadGone);
  EXPECT_THAT(list(store), IsEmpty());
  EXPECT_EQ(value_of(store.usage.this_month(kOwner)).total(), 0);
  EXPECT_EQ(value_of(store.uploads.read(front, kOwner)), "front");

  EXPECT_EQ(put_as(kOwner, {"recognized", 1, {front, front}}), std::nullopt);
  EXPECT_EQ(code_of(store.uploads.read(front, kOwner)), Code::kNotFound);
  EXPECT_EQ(code_of(store.usage.charge(kOwner, {"recognized", std::nullopt, {front}})), Code::kUploadGone);
  EXPECT_EQ(value_of(store.usage.this_month(kOwner)).total(), 1);
}

TEST_P(StoreTest, UsageIsCountedByOwnerStatusAndMonth) {
  const Store store = open();
  advance(31 * 24h - 1s);
  put(store, "content");
  EXPECT_FALSE(store.usage.charge(kOwner, {"unreadable", 2}));
  EXPECT_FALSE(store.usage.charge("stranger", {"unreadable", 2}));
  EXPECT_EQ(code_of(store.usage.charge(kOwner, {"unreadable", 2})), Code::kOverQuota);
  const MonthUsage january = value_of(store.usage.this_month(kOwner));
  EXPECT_THAT(january.by_status, ElementsAre(Pair("recognized", 1), Pair("unreadable", 1)));
  EXPECT_EQ(january.end - january.start, 31 * 24h);
  advance(1s);
  EXPECT_EQ(value_of(store.usage.this_month(kOwner)).start, january.end);
  EXPECT_FALSE(store.usage.charge(kOwner, {"unreadable", 1}));
}

TEST_P(StoreTest, QuotasAndRateLimitsAreExactAcrossReplicas) {
  std::atomic<int> stored = 0;
  std::atomic<int> turns = 0;
  on_replicas(4, [&](const Store& store) {
    for (int i = 0; i < 20; ++i) {
      const Charge charge{i % 2 == 0 ? "recognized" : "unreadable", 33};
      stored += store.scans.put(random_id(), kOwner, now.load() + 1h, "content", charge) ? 0 : 1;
      turns += value_of(store.usage.take_turn(kOwner, 47)) == 0s ? 1 : 0;
    }
  });
  EXPECT_EQ(stored, 33);
  EXPECT_EQ(list(open()).size(), 33);
  EXPECT_EQ(turns, 47);
}

TEST_P(StoreTest, ACallerIsToldHowLongToWaitAndNoClockMakesThatOverAMinute) {
  const UsageStore usage = open().usage;
  const auto turn = [&] { return value_of(usage.take_turn(kOwner, 3)).count(); };
  EXPECT_THAT((std::vector{turn(), turn(), turn(), turn(), turn()}), ElementsAre(0, 0, 0, 20, 20));
  EXPECT_EQ(value_of(usage.take_turn("stranger", 3)), 0s);
  advance(19s);
  EXPECT_EQ(turn(), 1);
  advance(1s);
  EXPECT_THAT((std::vector{turn(), turn()}), ElementsAre(0, 20));
  for (const std::chrono::seconds back : {1s, 40s, 41s, 9999999s}) {
    advance(-back);
    const std::chrono::seconds wait(turn());
    EXPECT_LE(wait, 60s);
    advance(wait);
    EXPECT_THAT((std::vector{turn(), turn()}), ElementsAre(0, 20));
  }
  value_of(open().scans.sweep());
  EXPECT_EQ(turn(), 20);
}

TEST_P(StoreTest, AnApiKeyIsFoundByItsSecretWhichIsNotStored) {
  const ApiKeyStore keys = open().keys;
  EXPECT_FALSE(value_of(keys.ever_had_one()));
  const std::string secret = value_of(keys.create("shop", {.monthly_quota = 100}));
  EXPECT_THAT(secret, MatchesRegex("idl_[0-9a-f]{64}"));
  const ApiKey key = value_of(open().keys.find(secret));
  EXPECT_EQ(key.name, "shop");
  EXPECT_EQ(key.rate_limit, std::nullopt);
  EXPECT_EQ(key.monthly_quota, 100);
  const sql::Rows rows = tamper("SELECT * FROM api_keys");
  for (const sql::Cell& cell : rows.at(0)) EXPECT_EQ(cell.bytes.find(secret.substr(4)), std::string::npos);
  EXPECT_EQ(code_of(keys.find(secret + '0')), Code::kNotFound);
  EXPECT_EQ(code_of(keys.create("shop")), Code::kConflict);
  EXPECT_EQ(code_of(keys.create("two words")), Code::kInvalid);

  tamper("UPDATE api_keys SET owner = 'local'");
  EXPECT_EQ(code_of(keys.find(secret)), Code::kCorrupt);
}

TEST_P(StoreTest, AReplacedKeyKeepsItsCallerAndANameUsedAgainDoesNot) {
  const ApiKeyStore keys = open().keys;
  const std::string first = value_of(keys.create("shop", {5, 100}));
  const std::string owner = value_of(keys.find(first)).owner;
  const std::string second = value_of(keys.replace("shop", {.rate_limit = 6}));
  EXPECT_EQ(code_of(keys.find(first)), Code::kNotFound);
  EXPECT_EQ(value_of(keys.find(second)).owner, owner);
  EXPECT_EQ(value_of(keys.find(second)).monthly_quota, 100);
  EXPECT_FALSE(keys.change_limits("shop", {.monthly_quota = std::optional<std::int64_t>()}));
  EXPECT_EQ(value_of(keys.find(second)).monthly_quota, std::nullopt);
  EXPECT_EQ(value_of(keys.find(second)).rate_limit, 6);

  EXPECT_FALSE(keys.revoke("shop"));
  EXPECT_EQ(code_of(keys.find(second)), Code::kNotFound);
  EXPECT_EQ(code_of(keys.revoke("shop")), Code::kNotFound);
  EXPECT_TRUE(value_of(keys.ever_had_one()));
  EXPECT_EQ(value_of(keys.find(value_of(keys.replace("shop")))).owner, owner);
  EXPECT_FALSE(keys.revoke("shop"));
  EXPECT_NE(value_of(keys.find(value_of(keys.create("shop")))).owner, owner);
  const std::vector<ApiKey> all = value_of(keys.list());
  ASSERT_EQ(all.size(), 2);
  EXPECT_EQ(all[0].revoked_at, now.load());
  EXPECT_EQ(all[1].revoked_at, std::nullopt);
}

}  // namespace
}  // namespace idlens::storage
