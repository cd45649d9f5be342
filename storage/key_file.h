// The master key on disk.
#pragma once

#include <cstdint>
#include <filesystem>

#include "storage/key.h"

namespace idlens::storage {

enum class IfMissing : std::uint8_t { kCreate, kRefuse };

/// Processes that create the same file at once all get the same key. Throws a Refusal.
Key load_master_key(const std::filesystem::path& file, IfMissing if_missing);

/// Where a rotation keeps the new key until the store is sealed with it: beside the file that a link names.
std::filesystem::path next_key_file(const std::filesystem::path& key_file);

}  // namespace idlens::storage
