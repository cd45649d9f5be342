#pragma once

#include <filesystem>
#include <vector>

namespace idlens::server {

/// Folders are walked in name order, with 2 before 10, and without hidden files or links to folders. One
/// that cannot be listed stays in the list, to be reported in its turn like any bad file.
std::vector<std::filesystem::path> find_files(const std::vector<std::filesystem::path>& paths);

}  // namespace idlens::server
