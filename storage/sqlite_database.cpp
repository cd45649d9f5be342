#include "storage/sqlite_database.h"

#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <thread>

#include "storage/private_files.h"

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kReaders = 4;
constexpr std::chrono::microseconds kLockRetry{200};

// Each script leads from the version that is its index to the next.
//
// When SQLite rebalances its tree it can leave old copies of rows, which secure_delete does not find.
// Overflow pages never move. A page of padding pushes all the sealed bytes onto them, and the smallest
// page size makes that cheap.
constexpr std::array<const char*, sql::kSchemaVersion> kUpgrades{
    R"sql(
  CREATE TABLE key_check (sealed BLOB NOT NULL) STRICT;
  CREATE TABLE scans (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    replay_key TEXT,
    replay_request TEXT,
    padding BLOB NOT NULL DEFAULT (zeroblob(512)),
    sealed BLOB NOT NULL
  ) STRICT;
  CREATE INDEX scans_by_expiry ON scans (expires_at);
  CREATE INDEX scans_by_owner ON scans (owner);
  CREATE UNIQUE INDEX scans_by_replay_key ON scans (replay_key) WHERE replay_key IS NOT NULL;
  CREATE TABLE uploads (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    padding BLOB NOT NULL DEFAULT (zeroblob(512)),
    sealed_note BLOB NOT NULL,
    sealed_file BLOB
  ) STRICT;
  CREATE TABLE usage (
    owner TEXT,
    period INTEGER,
    status TEXT,
    scans INTEGER NOT NULL,
    PRIMARY KEY (owner, period, status)
  ) STRICT, WITHOUT ROWID;
  PRAGMA user_version = 1;
)sql",
    // Only a rowid that is declared can stand in an index, where a list can pass expired scans cheaply.
    R"sql(
  ALTER TABLE scans RENAME TO old_scans;
  CREATE TABLE scans (
    rowid INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    expires_at INTEGER NOT NULL,
    replay_key TEXT,
    replay_request TEXT,
    padding BLOB NOT NULL DEFAULT (zeroblob(512)),
    sealed BLOB NOT NULL
  ) STRICT;
  INSERT INTO scans SELECT rowid, * FROM old_scans;
  DROP TABLE old_scans;
  CREATE INDEX scans_by_expiry ON scans (expires_at);
  CREATE INDEX scans_by_owner ON scans (owner, rowid, expires_at);
  CREATE UNIQUE INDEX scans_by_replay_key ON scans (replay_key) WHERE replay_key IS NOT NULL;
  CREATE TABLE state (
    sealed_digest_key BLOB NOT NULL,
    expired_until INTEGER NOT NULL,
    is_unused_copy INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE api_keys (
    digest TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    rate_limit INTEGER,
    monthly_quota INTEGER,
    created_at INTEGER NOT NULL,
    revoked_at INTEGER,
    sealed BLOB NOT NULL
  ) STRICT;
  CREATE UNIQUE INDEX api_keys_by_name ON api_keys (name) WHERE revoked_at IS NULL;
  CREATE TABLE turns (owner TEXT PRIMARY KEY, due_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE probe (id INTEGER PRIMARY KEY, noise BLOB NOT NULL) STRICT;
  PRAGMA user_version = 2;
)sql"};

class Transaction final : public sql::Session {
 public:
  explicit Transaction(sqlite::Connection& connection) : connection_(connection) {}

  sql::Rows run(const std::string& statement, const sql::Parameters& parameters) override {
    return connection_.run(statement, parameters);
  }
  /// There is only ever one writer.
  void lock(std::string_view /*name*/) override {}
  std::int64_t schema_version() override { return connection_.run("PRAGMA user_version").at(0)[0].integer; }
  void upgrade_schema(std::int64_t from) override {
    for (; from < sql::kSchemaVersion; ++from) connection_.run_script(kUpgrades.at(from));
  }

 private:
  sqlite::Connection& connection_;
};

[[noreturn]] void fail_to_lock() {
  throw std::system_error(errno, std::generic_category(), "locking the data folder");
}

/// SQLite would make the file world-readable. Its log and index take this file's mode.
fs::path created(const fs::path& file) {
  if (!fs::exists(file)) create_private_file(file, "");
  return file;
}

}  // namespace

/// Lets one thread of one process write at a time. SQLite has locks of its own, but before 3.51.3 a
/// checkpoint on one connection during a write on another can corrupt the file.
class SqliteDatabase::WriterLock {
 public:
  explicit WriterLock(SqliteDatabase& database) : loan_(database.writer_), folder_(database.folder_.get()) {
    const auto deadline = std::chrono::steady_clock::now() + sql::kPatience;
    // flock has no time limit of its own.
    while (::flock(folder_, LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK) fail_to_lock();
      if (std::chrono::steady_clock::now() > deadline) {
        throw std::runtime_error("another process keeps the database locked");
      }
      std::this_thread::sleep_for(kLockRetry);
    }
  }
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock() { ::flock(folder_, LOCK_UN); }

  sqlite::Connection& open(const fs::path& file) {
    loan_.connection = std::make_unique<sqlite::Connection>(file);
    return connection();
  }
  [[nodiscard]] sqlite::Connection& connection() const { return *loan_.connection; }

 private:
  Pool<sqlite::Connection>::Loan loan_;
  int folder_;
};

fs::path database_file(const fs::path& data_dir) { return data_dir / "scans.db"; }

SqliteDatabase::SqliteDatabase(const fs::path& data_dir)
    : file_(database_file(data_dir)), folder_(open_private_folder(data_dir)), writer_(1), readers_(kReaders) {
  // Never contended: it only shows is_open_elsewhere() that we are here.
  const struct flock presence { .l_type = F_RDLCK };
  if (::fcntl(folder_.get(), F_OFD_SETLK, &presence) != 0) fail_to_lock();

  WriterLock writer(*this);
  sqlite::Connection& connection = writer.open(created(file_));
  // A start with the wrong key must change nothing, not even fold in the log that a crash left.
  connection.set_checkpoint_on_close(!fs::exists(file_.string() + "-wal"));
  // The default of 1,000 pages assumes large ones. With 8 MiB, most uploads are scanned and erased before
  // they would be copied to the main file.
  connection.run_script("PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 16384");
  if (Transaction(connection).schema_version() == 0) {
    connection.run_script("PRAGMA page_size = 512; PRAGMA journal_mode = WAL");
  }
}

sql::Rows SqliteDatabase::read(const std::string& statement, const sql::Parameters& parameters) {
  Pool<sqlite::Connection>::Loan loan(readers_);
  if (!loan.connection) {
    loan.connection = std::make_unique<sqlite::Connection>(file_);
    loan.connection->set_checkpoint_on_close(false);
  }
  return loan.connection->run(statement, parameters);
}

void SqliteDatabase::write(sql::Commit commit, const std::function<void(sql::Session&)>& changes) {
  const WriterLock writer(*this);
  sqlite::Connection& connection = writer.connection();
  if (connection.has_moved()) throw std::runtime_error("the database's file was deleted or replaced");
  connection.run_script(commit == sql::Commit::kQuick ? "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE"
                                                      : "PRAGMA synchronous = FULL; BEGIN IMMEDIATE");
  try {
    Transaction transaction(connection);
    changes(transaction);
    connection.run("COMMIT");
  } catch (...) {
    connection.roll_back();
    throw;
  }
  // Nothing is committed with the wrong key.
  connection.set_checkpoint_on_close(true);
}

void SqliteDatabase::wipe() {
  const WriterLock writer(*this);
  // Deleted bytes stay in both files until a truncating checkpoint.
  if (writer.connection().run("PRAGMA wal_checkpoint(TRUNCATE)").at(0)[0].integer != 0) {
    throw std::runtime_error(
        "another program is reading the database, so what was deleted stays on disk until the next sweep");
  }
}

bool SqliteDatabase::is_open_elsewhere() const {
  struct flock conflict {
    .l_type = F_WRLCK
  };
  if (::fcntl(folder_.get(), F_OFD_GETLK, &conflict) != 0) fail_to_lock();
  return conflict.l_type != F_UNLCK;
}

}  // namespace idlens::storage
