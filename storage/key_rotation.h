#pragma once

#include "storage/store_error.h"
#include "storage/store_location.h"

namespace idlens::storage {

struct Rotation {
  /// Kept, since backups need it, and so does any other store that shared the key file.
  std::filesystem::path old_key_file{};
  bool was_under_way = false;  ///< An earlier run had resealed the store, and only the key file was left.
  std::int64_t resealed = 0;
  std::int64_t damaged = 0;  ///< Seals that the old key did not open either. They are left as they were.
};

/// Reseals the store under a new key in one transaction, and then puts that key in the key file. Killed at
/// any point, it leaves a store that opens whole, and another call finishes the job.
Result<Rotation> rotate_key(const StoreLocation& location);

}  // namespace idlens::storage
