// The fence around image_path.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/failure.h"
#include "storage/file_descriptor.h"

namespace idlens::server {

/// The folders that a caller may name files in. Immutable, so any thread may use it.
class ImageRoots {
 public:
  static Outcome<ImageRoots> open(const std::vector<std::filesystem::path>& folders);

  [[nodiscard]] bool empty() const { return roots_.empty(); }
  /// The folders' paths, separated by commas.
  [[nodiscard]] std::string describe() const;

  /// A relative path is tried in each root in turn. A path that leaves the roots gets the same answer as a
  /// missing file, so that it tells nothing of what lies outside.
  [[nodiscard]] Outcome<std::string> read(const std::string& path) const;

 private:
  struct Root {
    /// As it was given and with its links resolved: a caller may start from either.
    std::filesystem::path given;
    std::filesystem::path real;
    storage::FileDescriptor folder;
  };

  std::vector<Root> roots_;
};

}  // namespace idlens::server
