#include "server/manual/manual.h"

#include "server/embedded_files.h"

namespace idlens::server {
namespace {

std::string_view heading_of(std::string_view section) {
  const std::string_view line = section.substr(0, section.find('\n'));
  return line.substr(std::min(line.size(), line.find_first_not_of("# ")));
}

/// A section starts at a heading below the page's own. One # alone may also be a comment in a code block.
void add_sections(const ManualPage& page, storage::TextIndex& index) {
  for (std::string_view rest = page.markdown; !rest.empty();) {
    const std::string_view section = rest.substr(0, rest.find("\n##"));
    index.add(page.slug, heading_of(section), section.substr(std::min(section.size(), section.find('\n'))));
    rest.remove_prefix(std::min(rest.size(), section.size() + 1));
  }
}

}  // namespace

const std::vector<ManualPage>& manual_pages() {
  static const std::vector<ManualPage> pages = [] {
    std::vector<ManualPage> found;
    for (const EmbeddedFile& file : manual_files()) {
      found.push_back(
          {std::string(file.name.substr(0, file.name.rfind('.'))), heading_of(file.bytes), file.bytes});
    }
    return found;
  }();
  return pages;
}

std::vector<storage::TextIndex::Hit> search_manual(std::string_view query, int at_most) {
  // Filled at the first search, so that it costs a start nothing.
  static storage::TextIndex index;
  static std::once_flag filled;
  std::call_once(filled, [] {
    for (const ManualPage& page : manual_pages()) add_sections(page, index);
  });
  return index.search(query, at_most);
}

}  // namespace idlens::server
