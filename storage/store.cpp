#include "storage/store.h"

#include "storage/postgres_database.h"
#include "storage/sqlite_database.h"
#include "storage/vault.h"

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;
using Code = StoreError::Code;

/// More than a scan writes, with its indexes.
constexpr std::size_t kProbeBytes = std::size_t{24} << 10;

bool lies_inside(const fs::path& file, const fs::path& folder) {
  std::error_code ignored;  // A path that cannot be resolved fails later, with a better message.
  const fs::path way = fs::relative(fs::absolute(file), fs::absolute(folder), ignored);
  return !way.empty() && *way.begin() != "..";
}

std::shared_ptr<sql::Database> open_database(const StoreLocation& location) {
  if (!location.database_url.empty()) return std::make_shared<PostgresDatabase>(location.database_url);
  if (lies_inside(location.key_file, location.data_dir)) {
    throw Refusal(
        Code::kBadKey,
        "The key file must be outside the data folder, or a copy of the folder would carry its own key.");
  }
  return std::make_shared<SqliteDatabase>(location.data_dir);
}

}  // namespace

Store::Store(const std::shared_ptr<const Vault>& vault)
    : master_key(vault->master_key), scans(vault), uploads(vault), keys(vault), usage(vault), vault_(vault) {}

std::optional<StoreError> Store::check_health() const {
  // Sealed, so that no database can compress it or find it unchanged.
  const std::string noise = Key::random().seal(std::string(kProbeBytes, '\0'), "");
  return guarded([&]() -> std::optional<StoreError> {
    vault_->write(sql::Commit::kQuick,
                  "INSERT INTO probe VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET noise = $1",
                  {sql::Blob{noise}});
    return std::nullopt;
  });
}

std::shared_ptr<Vault> open_vault(const StoreLocation& location, Clock clock) {
  const bool is_sqlite = location.database_url.empty();
  if (location.key_file.empty() || (is_sqlite && location.data_dir.empty())) {
    throw Refusal(Code::kInvalid, "HOME is not set, so give --data-dir and --key-file.");
  }
  try {
    return Vault::open(open_database(location), location.key_file, std::move(clock));
  } catch (const Refusal&) {
    throw;
  } catch (const std::runtime_error& error) {
    const std::string name = is_sqlite ? database_file(location.data_dir).string() : "in PostgreSQL";
    throw Refusal(Code::kUnavailable, "The store " + name + " cannot be opened: " + error.what() + ".");
  }
}

Result<Store> open_store(const StoreLocation& location, Clock clock) {
  return guarded([&]() -> Result<Store> {
    const std::shared_ptr<const Vault> vault = open_vault(location, std::move(clock));
    // From here on it may differ from its source, so no copy may overwrite it.
    vault->write(sql::Commit::kDurable, "UPDATE state SET is_unused_copy = 0 WHERE is_unused_copy <> 0", {});
    return Store(vault);
  });
}

}  // namespace idlens::storage
