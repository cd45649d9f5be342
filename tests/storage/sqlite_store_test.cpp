// What holds of SQLite's files alone: their modes, their bytes, and the formats before this one.
#include <sys/stat.h>

#include <random>

#include "storage/sqlite_database.h"
#include "tests/storage/store_fixture.h"

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Pair;
using SqliteStoreTest = StoreFixture;

TEST_F(SqliteStoreTest, EveryFileIsPrivateWhateverTheUmask) {
  const mode_t usual = ::umask(0);
  const Store store = open();
  put(store, "content");
  ::umask(usual);
  int files = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / "")) {
    EXPECT_EQ(entry.status().permissions(), fs::perms(entry.is_directory() ? 0700 : 0600)) << entry.path();
    files += entry.is_regular_file() ? 1 : 0;
  }
  EXPECT_EQ(files, 4) << "the key, the database, its log and the log's index";
}

TEST_F(SqliteStoreTest, AWrongKeyChangesNothingEvenAfterACrash) {
  ASSERT_EQ(wait_for(start_process([&] {
              Store store = open();
              put(store, "content");
              return store;
            })),
            0);
  const std::string before = bytes_on_disk();
  std::ofstream(location.key_file) << Key::random().to_hex();
  EXPECT_EQ(code_of(try_open()), Code::kBadKey);
  EXPECT_TRUE(bytes_on_disk() == before);
}

TEST_F(SqliteStoreTest, TheLastToCloseLeavesAllInTheMainFile) {
  {
    std::optional<Store> first = open();
    const Store second = open();
    first.reset();
    put(second, "content");
  }
  EXPECT_FALSE(fs::exists(database_file(location.data_dir).string() + "-wal"));
}

TEST_F(SqliteStoreTest, RefusesAKeyFileThatIsExposedMalformedOrBesideTheData) {
  open();
  fs::permissions(location.key_file, fs::perms(0644));
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("chmod 600"));

  fs::permissions(location.key_file, fs::perms(0600));
  std::ofstream(location.key_file) << std::string(64, 'z');
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("64 hexadecimal digits"));

  location.key_file = folder / "keys/../data/master.key";
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("outside the data folder"));
}

TEST_F(SqliteStoreTest, RefusesAFileThatIsNoDatabase) {
  open();
  std::ofstream(database_file(location.data_dir)) << std::string(4096, 'x');
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("not a database"));
}

TEST_F(SqliteStoreTest, StoresNothingInAFileThatWasDeleted) {
  const Store store = open();
  fs::remove_all(location.data_dir);
  EXPECT_EQ(code_of(store.scans.put("id", kOwner, now.load() + 1h, "content", {"recognized"})),
            Code::kUnavailable);
  EXPECT_EQ(code_of(store.check_health()), Code::kUnavailable);
}

TEST_F(SqliteStoreTest, DeleteLeavesNoBytesInTheFileOrItsLog) {
  const Store store = open();
  const std::string id = put(store, "content");
  const std::string sealed = sealed_bytes(id);
  ASSERT_NE(bytes_on_disk().find(sealed), std::string::npos);
  ASSERT_EQ(code_of(store.scans.erase(id, kOwner)), std::nullopt);
  EXPECT_EQ(bytes_on_disk().find(sealed), std::string::npos);
  EXPECT_EQ(bytes_on_disk().find(id), std::string::npos);
}

// SQLite moves rows between pages as their neighbours go, and secure_delete alone misses some old copies.
TEST_F(SqliteStoreTest, SweepsLeaveNoBytesHoweverRowsHaveMoved) {
  constexpr int kBatches = 20;
  const Store store = open();
  std::mt19937 random(1);
  SqliteDatabase(location.data_dir).write(sql::Commit::kQuick, [&](sql::Session& session) {
    for (int i = 0; i < 3000; ++i) {
      const int batch = random() % kBatches;
      session.run("INSERT INTO scans (id, owner, expires_at, sealed) VALUES ($1, 'owner', $2, $3)",
                  {random_id(), sql::unix_time(now.load() + 1h * batch),
                   sql::Blob{std::string(600 + random() % 600, 'A' + batch)}});
    }
  });
  for (int batch = 0; batch < kBatches; ++batch, advance(1h)) {
    const std::string piece(16, 'A' + batch);
    ASSERT_NE(bytes_on_disk().find(piece), std::string::npos);
    value_of(store.scans.sweep());
    EXPECT_EQ(bytes_on_disk().find(piece), std::string::npos) << "batch " << batch;
  }
}

TEST_F(SqliteStoreTest, ADeleteThatAReaderKeepsOnDiskSaysSoAndTheNextSweepFinishesIt) {
  const Store store = open();
  const std::string id = put(store, "content");
  const std::string sealed = sealed_bytes(id);
  {
    sqlite::Connection backup(database_file(location.data_dir));
    backup.run_script("BEGIN; SELECT * FROM scans");
    EXPECT_EQ(code_of(store.scans.erase(id, kOwner)), Code::kUnavailable);
  }
  EXPECT_EQ(code_of(store.scans.get(id, kOwner)), Code::kNotFound);
  EXPECT_EQ(value_of(store.scans.sweep()), 0);
  EXPECT_EQ(bytes_on_disk().find(sealed), std::string::npos);
}

TEST_F(SqliteStoreTest, AnUploadThatIsUsedOrExpiresLeavesNoBytes) {
  const Store store = open();
  for (const bool is_used : {true, false}) {
    const std::string id = filled_upload(store, "the photo");
    const std::string sealed = tamper("SELECT sealed_file FROM uploads").at(0)[0].bytes;
    ASSERT_NE(bytes_on_disk().find(sealed), std::string::npos);
    if (is_used) {
      ASSERT_FALSE(store.usage.charge(kOwner, {.status = "recognized", .uploads = {id}}));
    } else {
      advance(kUploadLifetime);
      value_of(store.scans.sweep());
    }
    EXPECT_EQ(bytes_on_disk().find(sealed), std::string::npos);
  }
}

TEST_F(SqliteStoreTest, AStoreOfVersion1OpensWholeAndOnlyWithItsKey) {
  const fs::path fixtures = IDLENS_FIXTURES;
  fs::copy(fixtures / "store-v1", folder / "", fs::copy_options::recursive);
  now = std::chrono::sys_days(std::chrono::year(2126) / 1 / 15) + 12h;
  const std::string before = bytes_on_disk();
  location.key_file = folder / "wrong.key";
  std::ofstream(location.key_file) << Key::random().to_hex();
  fs::permissions(location.key_file, fs::perms(0600));
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("Wrong key"));
  EXPECT_TRUE(bytes_on_disk() == before);

  location.key_file = folder / "master.key";
  fs::permissions(location.key_file, fs::perms(0600));
  const Store store = open();
  const std::vector<StoredScan> scans = value_of(store.scans.list("local", "", 10)).scans;
  ASSERT_EQ(scans.size(), 3);
  const std::string answered = testing::contents_of(folder / "contents.json");
  for (const StoredScan& scan : scans) EXPECT_THAT(answered, HasSubstr(scan.content.substr(0, 60)));
  EXPECT_EQ(value_of(store.uploads.read("7d3815481552acf2dbf8ebb720f95dcf", "local")).size(), 106021);
  EXPECT_THAT(value_of(store.usage.this_month("local")).by_status,
              ElementsAre(Pair("no_document_found", 1), Pair("recognized", 3)));
  EXPECT_FALSE(store.check_health());
}

TEST(KeyTest, EachPurposeHasItsOwnKey) {
  const Key master = Key::random();
  const std::string sealed = master.derive(KeyPurpose::kRecords).seal("plain", "context");
  EXPECT_EQ(master.derive(KeyPurpose::kRecords).unseal(sealed, "context"), "plain");
  EXPECT_EQ(master.derive(KeyPurpose::kRequestState).unseal(sealed, "context"), std::nullopt);
  EXPECT_EQ(master.unseal(sealed, "context"), std::nullopt);
}

}  // namespace
}  // namespace idlens::storage
