// The master key on disk.
#pragma once

#include <cstdint>
#include <filesystem>

#include "storage/key.h"
#include "storage/store_error.h"

namespace idlens::storage {

enum class IfMissing : std::uint8_t { kCreate, kRefuse };

/// Processes that create the same file at once all get the same key.
Result<Key> load_master_key(const std::filesystem::path& file, IfMissing if_missing);

}  // namespace idlens::storage
