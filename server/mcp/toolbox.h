// tools/list and tools/call.
#pragma once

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
  Listing listing_;
  Listing listing_without_output_;
};

}  // namespace idlens::server::mcp
