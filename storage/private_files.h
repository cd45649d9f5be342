// Files and folders that only their owner may read. Each function throws std::system_error.
#pragma once

#include <filesystem>
#include <string_view>

#include "storage/file_descriptor.h"

namespace idlens::storage {

/// Creates what is missing of the path, durably and with mode 0700, and opens the folder.
FileDescriptor open_private_folder(const std::filesystem::path& folder);

/// The file appears whole, durable and with mode 0600, or not at all. One that exists is left as it is.
void create_private_file(const std::filesystem::path& file, std::string_view content);

}  // namespace idlens::storage
