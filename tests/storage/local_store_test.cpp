#include <sys/stat.h>

#include "tests/storage/store_fixture.h"

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using LocalStoreTest = StoreFixture;

TEST_F(LocalStoreTest, EveryFileIsPrivateWhateverTheUmask) {
  const mode_t usual = ::umask(0);
  ScanStore store = open();
  put(store, "content");
  ::umask(usual);
  int files = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / "")) {
    EXPECT_EQ(entry.status().permissions(), fs::perms(entry.is_directory() ? 0700 : 0600)) << entry.path();
    files += entry.is_regular_file() ? 1 : 0;
  }
  EXPECT_EQ(files, 4) << "the key, the database, its log and the log's index";
}

TEST_F(LocalStoreTest, AWrongOrMissingKeyIsRefusedAndChangesNothingEvenAfterACrash) {
  ASSERT_EQ(wait_for(start_process([&] {
              ScanStore store = open();
              EXPECT_FALSE(store.put("id", kOwner, now.load() + std::chrono::hours(1), "content"));
              return store;
            })),
            0);
  const std::string before = bytes_on_disk();
  fs::rename(key_file, folder / "right.key");

  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("is missing"));
  EXPECT_FALSE(fs::exists(key_file));

  std::ofstream(key_file) << Key::random().to_hex();
  fs::permissions(key_file, fs::perms(0600));
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("Wrong key"));
  EXPECT_TRUE(bytes_on_disk() == before);

  fs::rename(folder / "right.key", key_file);
  ScanStore store = open();
  EXPECT_EQ(get(store, "id"), "content");
}

TEST_F(LocalStoreTest, RefusesAKeyFileThatIsExposedMalformedOrBesideTheData) {
  open();
  fs::permissions(key_file, fs::perms(0644));
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("chmod 600"));

  fs::permissions(key_file, fs::perms(0600));
  std::ofstream(key_file) << std::string(64, 'z');
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("64 hexadecimal digits"));

  key_file = folder / "keys/../data/master.key";
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("outside the data folder"));
}

TEST_F(LocalStoreTest, RefusesANewerSchemaAndAFileThatIsNoDatabase) {
  open();
  database().run_script("PRAGMA user_version = 2");
  EXPECT_EQ(code_of(try_open()), Code::kNewerFormat);

  std::ofstream(database_file(data_dir)) << std::string(4096, 'x');
  EXPECT_THAT(std::get<StoreError>(try_open()).message, HasSubstr("not a database"));
}

TEST_F(LocalStoreTest, SeveralProcessesCreateAndShareOneStore) {
  constexpr int kProcesses = 4;
  constexpr int kScansEach = 40;
  const auto id_of = [](int process, int scan) { return std::to_string(process * 1000 + scan); };
  std::vector<pid_t> children(kProcesses);
  for (int process = 0; process < kProcesses; ++process) {
    children[process] = start_process([&] {
      ScanStore store = open();
      for (int scan = 0; scan < kScansEach; ++scan) {
        const std::string id = id_of(process, scan);
        EXPECT_FALSE(store.put(id, kOwner, now.load() + std::chrono::hours(1), "content " + id));
        EXPECT_FALSE(scan % 2 == 1 && store.erase(id, kOwner));
      }
      return store;
    });
  }
  for (const pid_t child : children) EXPECT_EQ(wait_for(child), 0);

  ScanStore store = open();
  for (int process = 0; process < kProcesses; ++process) {
    for (int scan = 0; scan < kScansEach; scan += 2) {
      EXPECT_EQ(get(store, id_of(process, scan)), "content " + id_of(process, scan));
      EXPECT_EQ(code_of(store.get(id_of(process, scan + 1), kOwner)), Code::kNotFound);
    }
  }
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
