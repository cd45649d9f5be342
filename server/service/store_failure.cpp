#include "server/service/store_failure.h"

#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

namespace idlens::server {

Failure failure_from(const storage::StoreError& error, FailureCodes codes) {
  using Code = storage::StoreError::Code;
  if (error.code == Code::kNotFound) return {codes.not_found, error.message};
  if (error.code == Code::kConflict) return {codes.conflict, error.message};
  if (error.code == Code::kInvalid) return {Failure::Code::kInvalidRequest, error.message};
  if (error.code == Code::kFull) return {Failure::Code::kUnavailable, error.message};
  if (error.code == Code::kOverQuota) return {Failure::Code::kOverQuota, error.message};
  if (error.code == Code::kUploadGone) return {Failure::Code::kUploadGone, error.message};
  log_error("store_fault", error.message);
  metrics::count_store_fault();
  return {error.code == Code::kCorrupt ? Failure::Code::kStoreFault : Failure::Code::kUnavailable,
          error.message};
}

}  // namespace idlens::server
