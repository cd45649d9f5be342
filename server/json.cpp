#include "server/json.h"

#include <nlohmann/json.hpp>

namespace idlens::server {

std::string to_text(const OrderedJson& value) {
  return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

}  // namespace idlens::server
