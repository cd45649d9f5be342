#include "server/http/route.h"

#include <nlohmann/json.hpp>

#include "server/json.h"

namespace idlens::server::http {

Response error_response(int status, std::string_view code, const std::string& message) {
  return {status, to_text({{"error", {{"code", code}, {"message", message}}}})};
}

}  // namespace idlens::server::http
