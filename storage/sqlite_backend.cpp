#include "storage/sqlite_backend.h"

#include <sys/file.h>

#include <cerrno>
#include <mutex>
#include <system_error>

#include "storage/private_files.h"
#include "storage/sqlite.h"

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;
using sqlite::Blob;
using sqlite::Query;

constexpr std::int64_t kSchemaVersion = 1;
// When SQLite rebalances its tree it can leave old copies of rows, which secure_delete does not find.
// Overflow pages never move. A page of padding pushes all the sealed bytes onto them, and the smallest
// page size makes that cheap.
constexpr const char* kCreateSchema = R"sql(
  PRAGMA page_size = 512;
  PRAGMA journal_mode = WAL;
  BEGIN IMMEDIATE;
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
  COMMIT;
)sql";

/// Lets one process write at a time. SQLite has locks of its own, but before 3.51.3 a checkpoint on one
/// connection during a write on another can corrupt the file.
class WriterLock {
 public:
  explicit WriterLock(const FileDescriptor& folder) : folder_(folder.get()) {
    while (::flock(folder_, LOCK_EX) != 0) {
      if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "locking the data folder");
    }
  }
  WriterLock(const WriterLock&) = delete;
  WriterLock& operator=(const WriterLock&) = delete;
  ~WriterLock() { ::flock(folder_, LOCK_UN); }

 private:
  int folder_;
};

std::int64_t unix_time(std::chrono::sys_seconds time) { return time.time_since_epoch().count(); }

std::chrono::sys_seconds time_of(std::int64_t unix_seconds) {
  return std::chrono::sys_seconds(std::chrono::seconds(unix_seconds));
}

class SqliteBackend final : public Backend {
 public:
  SqliteBackend(FileDescriptor folder, const fs::path& file) : folder_(std::move(folder)), database_(file) {
    // A start with the wrong key must change nothing, not even fold in the log that a crash left.
    database_.set_checkpoint_on_close(!fs::exists(file.string() + "-wal"));
    const WriterLock writer(folder_);
    // Under synchronous=NORMAL, a power cut could undo an acknowledged scan or delete.
    database_.run_script("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON");
    if (schema_version() == 0) database_.run_script(kCreateSchema);
  }

  std::int64_t schema_version() { return Query(database_, "PRAGMA user_version").integer(0); }

  std::string key_check(std::string_view candidate) override {
    const std::lock_guard lock(mutex_);
    const WriterLock writer(folder_);
    database_.change("INSERT INTO key_check SELECT ? WHERE NOT EXISTS (SELECT * FROM key_check)",
                     {Blob{candidate}});
    return Query(database_, "SELECT sealed FROM key_check").bytes(0);
  }

  bool insert(const Record& record) override {
    return write(
               "INSERT INTO scans (id, owner, expires_at, sealed, replay_key, replay_request) "
               "VALUES (?, ?, ?, ?, nullif(?, ''), nullif(?, '')) "
               "ON CONFLICT (replay_key) WHERE replay_key IS NOT NULL DO NOTHING",
               {record.id, record.owner, unix_time(record.expires_at), Blob{record.sealed}, record.replay.key,
                record.replay.request}) > 0;
  }

  std::optional<Record> find(std::string_view id) override { return first_of(records("id = ?", {id})); }

  std::optional<Record> find_by_replay_key(std::string_view key) override {
    return first_of(records("replay_key = ?", {key}));
  }

  std::vector<Record> list(std::string_view owner, std::chrono::sys_seconds now, std::int64_t position,
                           int at_most) override {
    return records("owner = ? AND expires_at > ? AND rowid < ? ORDER BY rowid DESC LIMIT ?",
                   {owner, unix_time(now), position, at_most});
  }

  void insert_upload(const UploadRecord& upload) override {
    write("INSERT INTO uploads (id, owner, expires_at, sealed_note) VALUES (?, ?, ?, ?)",
          {upload.id, upload.owner, unix_time(upload.expires_at), Blob{upload.sealed_note}});
  }

  std::optional<UploadRecord> find_upload(std::string_view id) override {
    const std::lock_guard lock(mutex_);
    const Query row(database_,
                    "SELECT owner, expires_at, sealed_note, length(sealed_file) FROM uploads WHERE id = ?",
                    {id});
    if (!row.has_row()) return std::nullopt;
    return UploadRecord{std::string(id), row.bytes(0), time_of(row.integer(1)), row.bytes(2),
                        row.integer(3) > 0};
  }

  bool fill_upload(std::string_view id, std::string_view sealed) override {
    return write("UPDATE uploads SET sealed_file = ? WHERE id = ? AND sealed_file IS NULL",
                 {Blob{sealed}, id}) > 0;
  }

  std::optional<std::string> sealed_file(std::string_view id) override {
    const std::lock_guard lock(mutex_);
    const Query row(database_, "SELECT sealed_file FROM uploads WHERE id = ? AND length(sealed_file)", {id});
    return row.has_row() ? std::optional(row.bytes(0)) : std::nullopt;
  }

  UploadLoad upload_load() override {
    const std::lock_guard lock(mutex_);
    const Query row(database_, "SELECT count(*), sum(length(sealed_file)) FROM uploads");
    return {row.integer(0), row.integer(1)};
  }

  bool erase(std::string_view id) override { return wipe("DELETE FROM scans WHERE id = ?", {id}) > 0; }

  bool erase_upload(std::string_view id) override {
    return wipe("DELETE FROM uploads WHERE id = ?", {id}) > 0;
  }

  int erase_expired(std::chrono::sys_seconds now, int at_most) override {
    write("DELETE FROM uploads WHERE expires_at <= ?", {unix_time(now)});
    return wipe("DELETE FROM scans WHERE rowid IN (SELECT rowid FROM scans WHERE expires_at <= ? LIMIT ?)",
                {unix_time(now), at_most});
  }

  void add_usage(std::string_view owner, std::chrono::sys_seconds period, std::string_view status,
                 std::int64_t scans) override {
    write("INSERT INTO usage VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET scans = scans + excluded.scans",
          {owner, unix_time(period), status, scans});
  }

  Usage usage(std::string_view owner, std::chrono::sys_seconds period) override {
    const std::lock_guard lock(mutex_);
    Query row(database_, "SELECT status, scans FROM usage WHERE owner = ? AND period = ?",
              {owner, unix_time(period)});
    Usage counts;
    for (; row.has_row(); row.next()) counts[row.bytes(0)] = row.integer(1);
    return counts;
  }

  void ping() override {
    const std::lock_guard lock(mutex_);
    const Query probe(database_, "SELECT 1 FROM key_check");
  }

 private:
  static std::optional<Record> first_of(std::vector<Record> found) {
    return found.empty() ? std::nullopt : std::optional(std::move(found.front()));
  }

  std::vector<Record> records(const char* condition, sqlite::Parameters parameters) {
    const std::string sql =
        std::string(
            "SELECT id, owner, expires_at, sealed, replay_key, replay_request, rowid FROM scans WHERE ") +
        condition;
    const std::lock_guard lock(mutex_);
    std::vector<Record> found;
    for (Query row(database_, sql.c_str(), parameters); row.has_row(); row.next()) {
      found.push_back({row.bytes(0),
                       row.bytes(1),
                       time_of(row.integer(2)),
                       row.bytes(3),
                       {row.bytes(4), row.bytes(5)},
                       row.integer(6)});
    }
    return found;
  }

  int write(const char* sql, sqlite::Parameters parameters) {
    const std::lock_guard lock(mutex_);
    const WriterLock writer(folder_);
    return database_.change(sql, parameters);
  }

  /// Deleted bytes stay in both files until a truncating checkpoint. It runs even when no row matched, so
  /// that each sweep finishes a wipe that a crash or a reader interrupted.
  int wipe(const char* sql, sqlite::Parameters parameters) {
    const std::lock_guard lock(mutex_);
    const WriterLock writer(folder_);
    const int erased = database_.change(sql, parameters);
    const bool blocked = Query(database_, "PRAGMA wal_checkpoint(TRUNCATE)").integer(0) != 0;
    if (blocked) {
      throw std::runtime_error(
          "another program is reading the database, so what was deleted stays on disk until the next sweep");
    }
    return erased;
  }

  std::mutex mutex_;
  FileDescriptor folder_;
  sqlite::Connection database_;
};

}  // namespace

fs::path database_file(const fs::path& data_dir) { return data_dir / "scans.db"; }

Result<std::unique_ptr<Backend>> open_sqlite_backend(const fs::path& data_dir) {
  const fs::path file = database_file(data_dir);
  try {
    FileDescriptor folder = open_private_folder(data_dir);
    // SQLite would make the file world-readable. Its log and index take this file's mode.
    if (!fs::exists(file)) create_private_file(file, "");
    auto backend = std::make_unique<SqliteBackend>(std::move(folder), file);
    if (backend->schema_version() > kSchemaVersion) {
      return StoreError{StoreError::Code::kNewerFormat,
                        "The store " + file.string() + " was written by a newer version of idlens."};
    }
    return backend;
  } catch (const std::runtime_error& error) {
    return StoreError{StoreError::Code::kUnavailable,
                      "The store " + file.string() + " cannot be opened: " + error.what() + "."};
  }
}

}  // namespace idlens::storage
