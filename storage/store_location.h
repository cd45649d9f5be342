#pragma once

#include <filesystem>
#include <string>

namespace idlens::storage {

struct StoreLocation {
  std::filesystem::path data_dir;
  std::filesystem::path key_file;
  std::string database_url{};  ///< Selects PostgreSQL in place of the data folder. It may hold a password.
};

}  // namespace idlens::storage
