#include "storage/vault.h"

#include <algorithm>

#include "storage/postgres_database.h"
#include "storage/sqlite_database.h"

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;
using Code = StoreError::Code;

constexpr const char* kReadKeyCheck = "SELECT sealed FROM key_check";

[[noreturn]] void refuse_as_missing() { throw std::runtime_error("there is no store there"); }

bool lies_inside(const fs::path& file, const fs::path& folder) {
  std::error_code ignored;  // A path that cannot be resolved fails later, with a better message.
  const fs::path way = fs::relative(fs::absolute(file), fs::absolute(folder), ignored);
  return !way.empty() && *way.begin() != "..";
}

std::shared_ptr<sql::Database> open_database(const StoreLocation& location, IfMissing if_missing) {
  if (!location.database_url.empty()) return std::make_shared<PostgresDatabase>(location.database_url);
  if (lies_inside(location.key_file, location.data_dir)) {
    throw Refusal(
        Code::kBadKey,
        "The key file must be outside the data folder, or a copy of the folder would carry its own key.");
  }
  if (if_missing == IfMissing::kRefuse && !fs::exists(database_file(location.data_dir))) refuse_as_missing();
  return std::make_shared<SqliteDatabase>(location.data_dir);
}

void refuse_if_rotated(const sql::Rows& stored, std::string_view key_check) {
  if (stored.empty() || stored[0][0].bytes != key_check) {
    throw Refusal(Code::kBadKey,
                  "The store's key has changed since this process started. Start it again with the new key.");
  }
}

Key key_that_opens(std::string_view key_check, const fs::path& key_file) {
  const auto opens = [&](const Key& key) {
    return key.derive(KeyPurpose::kRecords).unseal(key_check, kKeyCheckContext).has_value();
  };
  // Read first, since a rotation that ends meanwhile moves it to the other name.
  const Result<Key> next =
      guarded([&]() -> Result<Key> { return load_master_key(next_key_file(key_file), IfMissing::kRefuse); });
  if (const auto* key = std::get_if<Key>(&next); key != nullptr && opens(*key)) return *key;
  Key key = load_master_key(key_file, IfMissing::kRefuse);
  if (opens(key)) return key;
  throw Refusal(Code::kBadKey,
                "Wrong key: this store was sealed with another key file. Nothing was changed.");
}

Key stored_digest_key(sql::Session& session, const Key& record_key) {
  const sql::Rows state = session.run("SELECT sealed_digest_key FROM state", {});
  const auto text = record_key.unseal(state.empty() ? "" : state[0][0].bytes, kDigestKeyContext);
  if (const std::optional<Key> key = Key::from_hex(text.value_or(""))) return *key;
  throw Refusal(Code::kCorrupt, "The store's table `state` is damaged or was altered. Restore a backup.");
}

std::shared_ptr<const Vault> unlock(const std::shared_ptr<sql::Database>& database, const fs::path& key_file,
                                    Clock clock, IfMissing if_missing) {
  std::shared_ptr<const Vault> vault;
  database->write(sql::Commit::kAlone, [&](sql::Session& session) {
    const std::int64_t version = session.schema_version();
    if (version > sql::kSchemaVersion || version < 0) {
      throw Refusal(Code::kNewerFormat, "The store was written by a newer version of idlens.");
    }
    const sql::Rows stored = version > 0 ? session.run(kReadKeyCheck, {}) : sql::Rows();
    const bool is_new = stored.empty() && version < sql::kSchemaVersion;
    if (is_new && if_missing == IfMissing::kRefuse) refuse_as_missing();
    const Key master_key = is_new ? load_master_key(key_file, IfMissing::kCreate)
                                  : key_that_opens(stored.empty() ? "" : stored[0][0].bytes, key_file);
    const Key record_key = master_key.derive(KeyPurpose::kRecords);
    const std::string key_check = is_new ? record_key.seal("", kKeyCheckContext) : stored[0][0].bytes;
    if (version < sql::kSchemaVersion) {
      session.upgrade_schema(version);
      if (is_new) session.run("INSERT INTO key_check VALUES ($1)", {sql::Blob{key_check}});
      session.run(
          "INSERT INTO state VALUES ($1, 0, 0)",
          {sql::Blob{record_key.seal(master_key.derive(KeyPurpose::kDigests).to_hex(), kDigestKeyContext)}});
    }
    vault = std::make_shared<Vault>(Vault{database, std::move(clock), master_key, record_key,
                                          stored_digest_key(session, record_key), key_check});
  });
  return vault;
}

}  // namespace

std::shared_ptr<const Vault> Vault::open(const StoreLocation& location, Clock clock, IfMissing if_missing) {
  const bool is_sqlite = location.database_url.empty();
  if (location.key_file.empty() || (is_sqlite && location.data_dir.empty())) {
    throw Refusal(Code::kInvalid, "HOME is not set, so give --data-dir and --key-file.");
  }
  try {
    return unlock(open_database(location, if_missing), location.key_file, std::move(clock), if_missing);
  } catch (const Refusal&) {
    throw;
  } catch (const std::runtime_error& error) {
    const std::string name = is_sqlite ? database_file(location.data_dir).string() : "in PostgreSQL";
    throw Refusal(Code::kUnavailable, "The store " + name + " cannot be opened: " + error.what() + ".");
  }
}

void Vault::write(sql::Commit commit, const std::function<void(sql::Session&)>& changes) const {
  try {
    database->write(commit, [&](sql::Session& session) {
      refuse_if_rotated(session.run(kReadKeyCheck, {}), key_check);
      changes(session);
    });
  } catch (const Refusal&) {
    throw;
  } catch (const std::runtime_error&) {
    had_room_at->store({});
    throw;
  }
}

sql::Rows Vault::write(sql::Commit commit, const std::string& statement,
                       const sql::Parameters& parameters) const {
  sql::Rows rows;
  write(commit, [&](sql::Session& session) { rows = session.run(statement, parameters); });
  return rows;
}

bool Vault::erase(const std::string& table, std::string_view id) const {
  const sql::Rows erased =
      write(sql::Commit::kDurable, "DELETE FROM " + table + " WHERE id = $1 RETURNING 1", {id});
  database->wipe();
  return !erased.empty();
}

std::optional<std::string> Vault::unseal(const SealedColumn& column, const RowIdentity& row,
                                         std::string_view sealed) const {
  std::optional<std::string> plain = column.unseal(record_key, row, sealed);
  if (!plain) refuse_if_rotated(read(kReadKeyCheck), key_check);
  return plain;
}

bool may_be_an_id(std::string_view text) {
  return std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; });
}

}  // namespace idlens::storage
