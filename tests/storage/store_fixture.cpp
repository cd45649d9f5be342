#include "tests/storage/store_fixture.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "storage/postgres.h"
#include "storage/sqlite_database.h"

namespace idlens::storage {
namespace {

using namespace std::chrono_literals;

class Cluster {
 public:
  Cluster() : process_(::fork()) {
    if (process_ == 0) {
      if (std::freopen((folder_ / "log").c_str(), "w", stderr) == nullptr) ::_exit(1);
      ::execl(IDLENS_POSTGRES_SCRIPT, IDLENS_POSTGRES_SCRIPT, (folder_ / ".").c_str(), nullptr);
      ::_exit(1);
    }
    while (testing::contents_of(folder_ / "log").find("ready to accept connections") == std::string::npos) {
      if (::waitpid(process_, nullptr, WNOHANG) != 0) {
        throw std::runtime_error("PostgreSQL did not start: " + testing::contents_of(folder_ / "log"));
      }
      std::this_thread::sleep_for(20ms);
    }
  }
  ~Cluster() {
    ::kill(process_, SIGQUIT);
    ::waitpid(process_, nullptr, 0);
  }

  [[nodiscard]] std::string url() const {
    return "postgresql://idlens@/postgres?host=" + (folder_ / ".").string();
  }

 private:
  testing::TemporaryFolder folder_;
  pid_t process_;
};

}  // namespace

std::string new_postgres_url() {
  static const Cluster cluster;
  const std::string schema = "test_" + random_id();
  postgres::Connection(cluster.url()).run("CREATE SCHEMA " + schema);
  return cluster.url() + "&options=-csearch_path%3D" + schema;
}

Clock StoreFixture::clock() {
  return [this] { return now.load(); };
}

std::string StoreFixture::put(const Store& store, std::string_view content, std::chrono::seconds lifetime) {
  std::string id = random_id();
  const auto error = store.scans.put(id, kOwner, now.load() + lifetime, content, {"recognized"});
  if (error) throw std::runtime_error(error->message);
  return id;
}

std::string StoreFixture::get(const Store& store, std::string_view id) {
  const Result<StoredScan> result = store.scans.get(id, kOwner);
  const auto* error = std::get_if<StoreError>(&result);
  return error != nullptr ? "error: " + error->message : std::get<StoredScan>(result).content;
}

std::vector<std::string> StoreFixture::list(const Store& store, int page_size) {
  std::vector<std::string> contents;
  ScanPage page;
  do {
    page = value_of(store.scans.list(kOwner, page.next_cursor, page_size));
    for (const StoredScan& scan : page.scans) contents.push_back(scan.content);
  } while (!page.next_cursor.empty());
  return contents;
}

std::string StoreFixture::filled_upload(const Store& store, std::string_view file) {
  std::string id = value_of(store.uploads.create(kOwner, "a note")).id;
  EXPECT_EQ(code_of(store.uploads.fill(id, kOwner, file)), std::nullopt);
  return id;
}

sql::Rows StoreFixture::tamper(const std::string& statement, const sql::Parameters& parameters) const {
  return location.database_url.empty()
             ? sqlite::Connection(database_file(location.data_dir)).run(statement, parameters)
             : postgres::Connection(location.database_url).run(statement, parameters);
}

std::string StoreFixture::sealed_bytes(std::string_view id) const {
  return tamper("SELECT sealed FROM scans WHERE id = $1", {id}).at(0)[0].bytes;
}

std::string StoreFixture::bytes_on_disk() const {
  const std::string file = database_file(location.data_dir);
  return testing::contents_of(file) + testing::contents_of(file + "-wal");
}

pid_t StoreFixture::start_process(const std::function<Store()>& work) {
  const pid_t child = ::fork();
  if (child != 0) return child;
  try {
    [[maybe_unused]] const Store left_open = work();
    ::_exit(HasFailure() ? 1 : 0);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    ::_exit(2);
  }
}

int StoreFixture::wait_for(pid_t child) {
  int status = -1;
  ::waitpid(child, &status, 0);
  return status;
}

void StoreFixture::on_replicas(int count, const std::function<void(const Store&)>& work) {
  std::vector<std::jthread> threads(count);
  for (std::jthread& thread : threads) thread = std::jthread([&] { EXPECT_NO_THROW(work(open())); });
}

void StoreTest::SetUp() {
  if (GetParam() == "PostgreSQL") location.database_url = new_postgres_url();
}

INSTANTIATE_TEST_SUITE_P(On, StoreTest, ::testing::Values("SQLite", "PostgreSQL"),
                         [](const auto& test) { return test.param; });

}  // namespace idlens::storage
