// Files that the build puts into the program. embed_files.cmake defines these.
#pragma once

#include <span>
#include <string_view>

namespace idlens::server {

struct EmbeddedFile {
  std::string_view name;  ///< Without its folder.
  std::string_view bytes;
};

std::span<const EmbeddedFile> manual_files();
std::span<const EmbeddedFile> web_files();

}  // namespace idlens::server
