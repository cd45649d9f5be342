#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "server/mcp/protocol.h"

namespace idlens::server::mcp {

/// A fixed list, cut into pages. Immutable, so any thread may use it.
class Listing {
 public:
  Listing() = default;
  /// `describe` gives an item's entry, and `key` is the result's member that holds them.
  template <typename Items, typename Describe>
  Listing(const char* key, const Items& items, std::size_t page_size, Describe describe) {
    std::size_t next = 0;
    do {
      OrderedJson page{{key, OrderedJson::array()}};
      const std::size_t end = std::min(items.size(), next + page_size);
      for (; next < end; ++next) page[key].push_back(describe(items[next]));
      if (next < items.size()) page["nextCursor"] = cursor_of(pages_.size() + 1);
      pages_.push_back(to_text(page));
    } while (next < items.size());
  }

  [[nodiscard]] MethodOutcome page(const Json& params) const {
    const Json& cursor = member(params, "cursor");
    for (std::size_t index = 0; index < pages_.size(); ++index) {
      if (index == 0 ? cursor.is_null() : cursor == cursor_of(index))
        return Result{pages_[index], kListCaching};
    }
    return invalid_params("Unknown cursor. Send a nextCursor unchanged, or none for the first page.");
  }

 private:
  static std::string cursor_of(std::size_t index) { return "page-" + std::to_string(index + 1); }

  std::vector<std::string> pages_;
};

}  // namespace idlens::server::mcp
