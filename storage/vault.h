// A database together with the keys that open it: what the parts of a store share.
#pragma once

#include <atomic>
#include <memory>

#include "storage/clock.h"
#include "storage/key_file.h"
#include "storage/sealed_column.h"
#include "storage/sql.h"
#include "storage/store_error.h"
#include "storage/store_location.h"

namespace idlens::storage {

/// Any thread may call any method. Each throws what guarded() catches.
class Vault {
 public:
  /// Makes the key and the tables of a new store, and upgrades an old one once the key has proved right.
  static std::shared_ptr<const Vault> open(const StoreLocation& location, Clock clock, IfMissing if_missing);

  sql::Rows read(const std::string& statement, const sql::Parameters& parameters = {}) const {
    return database->read(statement, parameters);
  }
  /// Refused once the key has been rotated, so that nothing is sealed with a key that is gone.
  void write(sql::Commit commit, const std::function<void(sql::Session&)>& changes) const;
  /// One statement as a transaction.
  sql::Rows write(sql::Commit commit, const std::string& statement, const sql::Parameters& parameters) const;
  /// Deletes the row durably and wipes its bytes. False if there was none.
  bool erase(const std::string& table, std::string_view id) const;

  /// Empty if the row is damaged. Refused if the key has been rotated, which would look the same.
  [[nodiscard]] std::optional<std::string> unseal(const SealedColumn& column, const RowIdentity& row,
                                                  std::string_view sealed) const;

  std::shared_ptr<sql::Database> database;
  Clock clock;
  Key master_key;
  Key record_key;
  Key digest_key;         ///< Outlasts a rotation, since a digest cannot be made again.
  std::string key_check;  ///< As it was on opening. A rotation replaces it.
  /// When a write as large as a scan last worked. Any write that fails since then resets it.
  std::unique_ptr<std::atomic<std::chrono::steady_clock::time_point>> had_room_at =
      std::make_unique<std::atomic<std::chrono::steady_clock::time_point>>();
};

/// A database may refuse other bytes as text, and no id of ours has them.
bool may_be_an_id(std::string_view text);

}  // namespace idlens::storage
