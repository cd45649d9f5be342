// How much each caller may scan: a rate limit and a monthly quota, shared by all replicas.
#pragma once

#include <optional>

#include "server/caller.h"
#include "server/failure.h"
#include "server/json.h"
#include "storage/clock.h"
#include "storage/usage_store.h"

namespace idlens::server {

/// 0 is no limit.
struct ScanLimits {
  std::int64_t per_minute = 0;
  std::int64_t per_month = 0;
};

/// Any thread may call any method. The store must outlive it.
class Allowance {
 public:
  /// `defaults` are for callers who have no limits of their own.
  Allowance(storage::UsageStore& store, storage::Clock clock, ScanLimits defaults)
      : store_(store), clock_(std::move(clock)), defaults_(defaults) {}

  /// Call it before an image is read. It takes a turn of the rate limit, but none of the quota: that is
  /// charged with the result, so a scan that fails costs nothing.
  [[nodiscard]] std::optional<Failure> admit(const Caller& caller);
  [[nodiscard]] std::optional<std::int64_t> quota_of(const Caller& caller) const;
  [[nodiscard]] Failure over_quota(const Caller& caller) const;
  /// The scans of this month, in UTC.
  Outcome<OrderedJson> usage(const Caller& caller);

 private:
  storage::UsageStore& store_;
  storage::Clock clock_;
  ScanLimits defaults_;
};

}  // namespace idlens::server
