#include "storage/local_store.h"

#include "storage/key_file.h"
#include "storage/sqlite_backend.h"

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;

bool lies_inside(const fs::path& file, const fs::path& folder) {
  std::error_code ignored;  // A path that cannot be resolved fails later, with a better message.
  const fs::path way = fs::relative(fs::absolute(file), fs::absolute(folder), ignored);
  return !way.empty() && *way.begin() != "..";
}

}  // namespace

Result<LocalStore> open_local_store(const fs::path& data_dir, const fs::path& key_file, Clock clock) {
  if (lies_inside(key_file, data_dir)) {
    return StoreError{StoreError::Code::kBadKey,
                      "The key file must be outside the data folder, or a copy of the folder would carry "
                      "its own key."};
  }
  std::error_code ignored;
  const bool store_exists = fs::exists(database_file(data_dir), ignored);
  const Result<Key> key = load_master_key(key_file, store_exists ? IfMissing::kRefuse : IfMissing::kCreate);
  if (const auto* error = std::get_if<StoreError>(&key)) return *error;

  auto backend = open_sqlite_backend(data_dir);
  if (const auto* error = std::get_if<StoreError>(&backend)) return *error;

  auto scans = ScanStore::open(std::get<0>(std::move(backend)), std::get<Key>(key), std::move(clock));
  if (const auto* error = std::get_if<StoreError>(&scans)) return *error;
  return LocalStore{std::get<Key>(key), std::get<ScanStore>(std::move(scans))};
}

}  // namespace idlens::storage
