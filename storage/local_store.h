// The embedded store: a data folder and a key file.
#pragma once

#include <filesystem>

#include "storage/scan_store.h"

namespace idlens::storage {

struct LocalStore {
  Key master_key;
  ScanStore scans;
};

/// Makes the key and the database on first use. A wrong or missing key is refused, and changes nothing.
Result<LocalStore> open_local_store(const std::filesystem::path& data_dir,
                                    const std::filesystem::path& key_file, Clock clock);

}  // namespace idlens::storage
