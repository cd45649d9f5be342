// A store: SQLite in a data folder, or PostgreSQL, with a key file.
#pragma once

#include "storage/api_key_store.h"
#include "storage/clock.h"
#include "storage/key.h"
#include "storage/scan_store.h"
#include "storage/store_location.h"
#include "storage/upload_store.h"
#include "storage/usage_store.h"

namespace idlens::storage {

/// Any thread may use any part. Copies share their connections.
class Store {
 public:
  explicit Store(const std::shared_ptr<const Vault>& vault);

  /// Really writes, so it fails whenever a scan could not be stored.
  [[nodiscard]] std::optional<StoreError> check_health() const;

  Key master_key;
  ScanStore scans;
  UploadStore uploads;
  ApiKeyStore keys;
  UsageStore usage;

 private:
  std::shared_ptr<const Vault> vault_;
};

/// Makes the key and the tables on first use. A wrong or missing key is refused, and changes nothing.
Result<Store> open_store(const StoreLocation& location, Clock clock);

}  // namespace idlens::storage
