// A store's records in one SQLite file. docs/store.md gives the format.
#pragma once

#include <filesystem>
#include <memory>

#include "storage/backend.h"
#include "storage/store_error.h"

namespace idlens::storage {

std::filesystem::path database_file(const std::filesystem::path& data_dir);

/// Creates the folder and the database where they are missing.
Result<std::unique_ptr<Backend>> open_sqlite_backend(const std::filesystem::path& data_dir);

}  // namespace idlens::storage
