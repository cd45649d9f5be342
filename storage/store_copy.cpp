#include "storage/store_copy.h"

#include <array>

#include "storage/sqlite_database.h"
#include "storage/vault.h"

namespace idlens::storage {
namespace {

using Code = StoreError::Code;

struct Table {
  const char* name;
  const char* columns;
  bool has_rowid = true;
};

constexpr auto kTables = std::to_array<Table>({
    {"scans", "id, owner, expires_at, replay_key, replay_request, sealed"},
    {"uploads", "id, owner, expires_at, sealed_note, sealed_file"},
    {"api_keys", "digest, owner, name, rate_limit, monthly_quota, created_at, revoked_at, sealed"},
    {"usage", "owner, period, status, scans", false},
    {"state", "sealed_digest_key, expired_until, is_unused_copy"},
    {"key_check", "sealed"},
});

void insert(sql::Session& target, const Table& table, const sql::Row& row) {
  std::string places;
  sql::Parameters values;
  for (const sql::Cell& cell : row) {
    values.push_back(cell.as_parameter());
    places += (values.size() == 1 ? "$" : ", $") + std::to_string(values.size());
  }
  target.run(std::string("INSERT INTO ") + table.name + " (" + table.columns + ") VALUES (" + places + ")",
             values);
}

std::int64_t copy_table(sql::Session& source, sql::Session& target, const Table& table) {
  target.run(std::string("DELETE FROM ") + table.name, {});
  const std::string columns = std::string("SELECT ") + table.columns;
  if (!table.has_rowid) {
    const sql::Rows rows = source.run(columns + " FROM " + table.name, {});
    for (const sql::Row& row : rows) insert(target, table, row);
    return std::ssize(rows);
  }
  // In order, which a list depends on, and a row at a time, since an upload may be large.
  const std::string select =
      columns + ", rowid FROM " + table.name + " WHERE rowid > $1 ORDER BY rowid LIMIT 1";
  for (std::int64_t copied = 0, position = 0;; ++copied) {
    sql::Rows rows = source.run(select, {position});
    if (rows.empty()) return copied;
    position = rows[0].back().integer;
    rows[0].pop_back();
    insert(target, table, rows[0]);
  }
}

void refuse_if_used(sql::Session& target, bool is_same_store) {
  // Every scan leaves a count behind, even after it is deleted.
  const bool is_empty =
      target
          .run(
              "SELECT 1 FROM usage UNION ALL SELECT 1 FROM api_keys UNION ALL SELECT 1 FROM uploads "
              "UNION ALL SELECT 1 FROM scans LIMIT 1",
              {})
          .empty();
  if (is_empty || (is_same_store && !target.run("SELECT 1 FROM state WHERE is_unused_copy = 1", {}).empty()))
    return;
  throw Refusal(
      Code::kConflict,
      "The database holds a store that has been in use, and a copy over it would lose its new scans and "
      "bring back its deleted ones. Nothing was changed.");
}

void refuse_if_open(const SqliteDatabase& source) {
  if (source.is_open_elsewhere()) {
    throw Refusal(
        Code::kConflict,
        "Another idlens has the data folder open, and the copy would miss what it stores or deletes. "
        "Stop it first.");
  }
}

}  // namespace

Result<std::map<std::string, std::int64_t>> copy_to_postgres(const StoreLocation& location) {
  return guarded([&]() -> Result<std::map<std::string, std::int64_t>> {
    if (location.database_url.empty())
      return StoreError{Code::kInvalid, "Give the database to copy to as --database-url."};
    const auto source = Vault::open({location.data_dir, location.key_file}, system_now, IfMissing::kRefuse);
    const auto& source_file = dynamic_cast<const SqliteDatabase&>(*source->database);
    refuse_if_open(source_file);
    const auto target = Vault::open(location, system_now, IfMissing::kCreate);
    std::map<std::string, std::int64_t> copied;
    source->write(sql::Commit::kAlone, [&](sql::Session& from) {
      target->write(sql::Commit::kAlone, [&](sql::Session& to) {
        refuse_if_used(to, source->key_check == target->key_check);
        for (const Table& table : kTables) copied[table.name] = copy_table(from, to, table);
        to.run("UPDATE state SET is_unused_copy = 1", {});
        refuse_if_open(source_file);
      });
    });
    return copied;
  });
}

}  // namespace idlens::storage
