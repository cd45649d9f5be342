#include "server/cli/find_files.h"

#include <algorithm>
#include <cstring>

namespace idlens::server {
namespace {

namespace fs = std::filesystem;

/// By a dot, or as Windows and Office hide their own.
bool is_hidden(const std::string& name) {
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with(":Zone.Identifier") ||
         name == "Thumbs.db" || name == "desktop.ini";
}

void add_files(const fs::path& path, std::vector<fs::path>& files) {
  std::error_code error;
  const fs::directory_iterator folder(path, error);
  if (error) {
    files.push_back(path);
    return;
  }
  std::vector<fs::directory_entry> entries(begin(folder), end(folder));
  std::ranges::sort(
      entries, [](const fs::path& a, const fs::path& b) { return ::strverscmp(a.c_str(), b.c_str()) < 0; });
  for (const fs::directory_entry& entry : entries) {
    if (!is_hidden(entry.path().filename()) && !(entry.is_symlink(error) && entry.is_directory(error)))
      add_files(entry.path(), files);
  }
}

}  // namespace

std::vector<fs::path> find_files(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) add_files(path, files);
  return files;
}

}  // namespace idlens::server
