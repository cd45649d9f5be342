#pragma once

#include <gmock/gmock.h>
#include <sys/types.h>

#include <atomic>

#include "storage/sql.h"
#include "storage/store.h"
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

/// Ends the test with the error's message, if there is one.
template <typename Value>
Value value_of(Result<Value> result) {
  if (const auto* error = std::get_if<StoreError>(&result)) throw std::runtime_error(error->message);
  return std::get<Value>(std::move(result));
}

/// The URL of an empty schema in a cluster that the first call starts.
std::string new_postgres_url();

/// An SQLite store in a folder of its own, on a clock that the test moves.
class StoreFixture : public ::testing::Test {
 protected:
  static constexpr std::string_view kOwner = "owner";

  Clock clock();
  Result<Store> try_open() { return open_store(location, clock()); }
  Store open() { return value_of(try_open()); }
  void advance(std::chrono::seconds time) { now = now.load() + time; }

  std::string put(const Store& store, std::string_view content,
                  std::chrono::seconds lifetime = std::chrono::hours(1));
  /// The content, or the error's message.
  static std::string get(const Store& store, std::string_view id);
  /// The contents of every page.
  static std::vector<std::string> list(const Store& store, int page_size = 100);
  static std::string filled_upload(const Store& store, std::string_view file);

  /// Runs a statement as someone with access to the database would.
  sql::Rows tamper(const std::string& statement, const sql::Parameters& parameters = {}) const;
  [[nodiscard]] std::string sealed_bytes(std::string_view id) const;
  /// SQLite's database and its log. Closing a file drops the process's locks on it, so a test that calls
  /// this must not share the store with another process at the time.
  [[nodiscard]] std::string bytes_on_disk() const;

  /// The child ends as a crash would: the store that `work` returns is not closed.
  static pid_t start_process(const std::function<Store()>& work);
  static int wait_for(pid_t child);
  /// Calls `work` from that many threads at once, each with a store of its own, as replicas would.
  void on_replicas(int count, const std::function<void(const Store&)>& work);

  testing::TemporaryFolder folder;
  StoreLocation location{folder / "data", folder / "keys/master.key"};
  std::atomic<std::chrono::sys_seconds> now{std::chrono::sys_days(std::chrono::year(2027) / 1 / 1)};
};

/// Its tests run on each database.
class StoreTest : public StoreFixture, public ::testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override;
};

}  // namespace idlens::storage
