#pragma once

#include <memory>
#include <optional>
#include <string>

#include "server/json.h"

namespace idlens::server {

/// The JSON Schema of an object with named properties. Immutable, so any thread may use it.
class ObjectSchema {
 public:
  explicit ObjectSchema(const OrderedJson& schema);

  /// A sentence that names the first property at fault and what it should be, and does not quote its value.
  [[nodiscard]] std::optional<std::string> find_fault(const Json& object) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace idlens::server
