// Reading an image file from disk, within the size limit.
#pragma once

#include <filesystem>
#include <string>

#include "server/failure.h"
#include "storage/file_descriptor.h"

namespace idlens::server {

Failure file_too_large();

/// Regular files only: a pipe or a device could block a worker for ever.
Outcome<std::string> read_image_file(const storage::FileDescriptor& file);

/// For a path that the local user named. A remote caller's path goes through ImageRoots.
Outcome<std::string> read_image_file(const std::filesystem::path& path);

}  // namespace idlens::server
