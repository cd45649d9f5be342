#include "server/telemetry/audit.h"

#include "server/sha256.h"
#include "server/telemetry/log.h"

namespace idlens::server {

void audit(std::string_view action, const Caller& caller, std::string_view scan_id, const Failure* failure) {
  const std::string_view outcome = failure == nullptr ? "done" : code_name(failure->code);
  // Other text could be anything, a passport number included.
  const bool is_id =
      scan_id.size() == 32 && scan_id.find_first_not_of("0123456789abcdef") == std::string::npos;
  if (!is_id) {
    log_info("audit", {{"action", action}, {"outcome", outcome}});
  } else if (caller.has_credential() && failure == nullptr) {
    log_info("audit", {{"action", action}, {"outcome", outcome}, {"scan_id", scan_id}});
  } else {
    // The id of a scan that was made with no credential is all that guards it.
    log_info("audit", {{"action", action}, {"outcome", outcome}, {"scan_sha256", sha256_of(scan_id)}});
  }
}

}  // namespace idlens::server
