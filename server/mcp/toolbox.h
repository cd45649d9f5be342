// tools/list and tools/call.
#pragma once

#include <array>
#include <vector>

#include "server/mcp/listing.h"
#include "server/mcp/tool.h"

namespace idlens::server::mcp {

/// Immutable, so any thread may use it.
class Toolbox {
 public:
  /// The tools are listed in this order.
  Toolbox(std::vector<Tool> tools, std::size_t page_size);

  [[nodiscard]] MethodOutcome list(const Request& request) const;
  [[nodiscard]] MethodOutcome call(const Request& request, const RequestStateSealer& sealer) const;

 private:
  std::vector<Tool> tools_;
  std::vector<ObjectSchema> inputs_;
  /// By whether the caller is anonymous, then by whether the revision has output schemas.
  std::array<std::array<Listing, 2>, 2> listings_;
};

}  // namespace idlens::server::mcp
