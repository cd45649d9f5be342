#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>

#include "storage/local_store.h"
#include "storage/sqlite.h"
#include "storage/sqlite_backend.h"
#include "tests/temporary_folder.h"

namespace idlens::storage {

using Code = StoreError::Code;

template <typename Value>
std::optional<Code> code_of(const Result<Value>& result) {
  const auto* error = std::get_if<StoreError>(&result);
  return error != nullptr ? std::optional(error->code) : std::nullopt;
}

inline std::optional<Code> code_of(const std::optional<StoreError>& error) {
  return error ? std::optional(error->code) : std::nullopt;
}

/// A store in a folder of its own, on a clock that the test moves.
class StoreFixture : public ::testing::Test {
 protected:
  static constexpr std::string_view kOwner = "owner";

  Result<LocalStore> try_open() {
    return open_local_store(data_dir, key_file, [this] { return now.load(); });
  }
  ScanStore open() { return std::get<LocalStore>(try_open()).scans; }

  std::string put(ScanStore& store, std::string_view content,
                  std::chrono::seconds lifetime = std::chrono::hours(1)) {
    std::string id = random_id();
    EXPECT_EQ(code_of(store.put(id, kOwner, now.load() + lifetime, content)), std::nullopt);
    return id;
  }

  static std::string get(ScanStore& store, std::string_view id) {
    const Result<std::string> result = store.get(id, kOwner);
    const auto* error = std::get_if<StoreError>(&result);
    return error != nullptr ? "error: " + error->message : std::get<std::string>(result);
  }

  void advance(std::chrono::seconds time) { now = now.load() + time; }

  /// A second connection, as someone with access to the disk would have.
  sqlite::Connection database() { return sqlite::Connection(database_file(data_dir)); }

  std::string sealed_bytes(std::string_view id) {
    sqlite::Connection connection = database();
    return sqlite::Query(connection, "SELECT sealed FROM scans WHERE id = ?", {id}).bytes(0);
  }

  /// The database and its log. Closing a file drops the process's SQLite locks on it, so a test that
  /// calls this must not share the store with another process at the time.
  std::string bytes_on_disk() {
    const std::string file = database_file(data_dir);
    return testing::contents_of(file) + testing::contents_of(file + "-wal");
  }

  /// The child ends as a crash would: nothing that `work` returns is closed.
  template <typename Work>
  static pid_t start_process(Work work) {
    const pid_t child = ::fork();
    if (child != 0) return child;
    try {
      [[maybe_unused]] const auto left_open = work();
      ::_exit(HasFailure() ? 1 : 0);
    } catch (const std::exception&) {
      ::_exit(2);
    }
  }

  static int wait_for(pid_t child) {
    int status = -1;
    ::waitpid(child, &status, 0);
    return status;
  }

  testing::TemporaryFolder folder;
  std::filesystem::path data_dir = folder / "data";
  std::filesystem::path key_file = folder / "keys/master.key";
  std::atomic<std::chrono::sys_seconds> now{std::chrono::sys_days(std::chrono::year(2027) / 1 / 1)};
};

}  // namespace idlens::storage
