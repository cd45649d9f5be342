#pragma once

#include <string>
#include <string_view>

namespace idlens::storage {

/// Ties a seal to its row, so that it cannot be moved, given away or made to live longer. Only the owner is
/// free text, and it comes last, so no two rows have the same context.
template <typename Row>
std::string seal_context(std::string_view kind, const Row& row) {
  return std::string(kind) + '\n' + row.id + '\n' +
         std::to_string(row.expires_at.time_since_epoch().count()) + '\n' + row.owner;
}

}  // namespace idlens::storage
