#include "server/service/allowance.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "server/iso_time.h"
#include "server/service/store_failure.h"

namespace idlens::server {

std::optional<std::int64_t> Allowance::quota_of(const Caller& caller) const {
  const std::int64_t quota = caller.monthly_quota.value_or(defaults_.per_month);
  return quota > 0 ? std::optional(quota) : std::nullopt;
}

Failure Allowance::over_quota(const Caller& caller) const {
  const std::chrono::sys_seconds now = clock_();
  const std::chrono::sys_seconds renewal = storage::month_of(now).end;
  return {Failure::Code::kOverQuota,
          fmt::format("This month's quota of {} scans is used up. It is renewed at {}.",
                      quota_of(caller).value_or(0), iso_time(renewal)),
          renewal - now};
}

std::optional<Failure> Allowance::admit(const Caller& caller) {
  if (const std::optional<std::int64_t> quota = quota_of(caller)) {
    const auto month = outcome_of(store_.this_month(caller.owner));
    if (const auto* failure = std::get_if<Failure>(&month)) return *failure;
    if (std::get<storage::MonthUsage>(month).total() >= *quota) return over_quota(caller);
  }
  const std::int64_t per_minute = caller.rate_limit.value_or(defaults_.per_minute);
  const auto turn = outcome_of(store_.take_turn(caller.owner, per_minute));
  if (const auto* failure = std::get_if<Failure>(&turn)) return *failure;
  const auto wait = std::get<std::chrono::seconds>(turn);
  if (wait.count() == 0) return std::nullopt;
  return Failure{
      Failure::Code::kRateLimited,
      fmt::format("The limit is {} scans a minute. The next is allowed in {} s.", per_minute, wait.count()),
      wait};
}

Outcome<OrderedJson> Allowance::usage(const Caller& caller) {
  const auto found = outcome_of(store_.this_month(caller.owner));
  if (const auto* failure = std::get_if<Failure>(&found)) return *failure;
  const auto& month = std::get<storage::MonthUsage>(found);
  const std::optional<std::int64_t> quota = quota_of(caller);
  return OrderedJson{
      {"period", {{"start", iso_time(month.start)}, {"end", iso_time(month.end)}}},
      {"scans", {{"total", month.total()}, {"by_status", month.by_status}}},
      {"quota", quota ? OrderedJson(*quota) : OrderedJson()},
      {"remaining", quota ? OrderedJson(std::max<std::int64_t>(*quota - month.total(), 0)) : OrderedJson()}};
}

}  // namespace idlens::server
