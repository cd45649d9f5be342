// The pages of docs/, as the program carries them. Any thread may call these.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "storage/text_index.h"

namespace idlens::server {

inline std::string manual_uri(const std::string& slug) { return "idlens://docs/" + slug; }

struct ManualPage {
  std::string slug;  ///< The file's name without .md.
  std::string_view title;
  std::string_view markdown;
};

const std::vector<ManualPage>& manual_pages();

/// Sections, the best first. A hit's page is a slug.
std::vector<storage::TextIndex::Hit> search_manual(std::string_view query, int at_most);

}  // namespace idlens::server
