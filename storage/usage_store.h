// How much each owner has scanned: this month's counts, and turns under a rate limit.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/store_error.h"

namespace idlens::storage {

class Vault;
namespace sql {
class Session;
}

/// What one scan costs its owner.
struct Charge {
  std::string_view status;
  std::optional<std::int64_t> quota{};      ///< Scans a month, of any status. kOverQuota beyond it.
  std::vector<std::string_view> uploads{};  ///< Erased with it. kUploadGone if one is gone already.
};

struct MonthUsage {
  std::chrono::sys_seconds start;
  std::chrono::sys_seconds end;
  std::map<std::string, std::int64_t> by_status;

  [[nodiscard]] std::int64_t total() const;
};

/// The month, in UTC, that holds this time, with no scans counted.
MonthUsage month_of(std::chrono::sys_seconds time);

/// Exact across processes and replicas. Any thread may call any method.
class UsageStore {
 public:
  explicit UsageStore(std::shared_ptr<const Vault> vault) : vault_(std::move(vault)) {}

  /// Zero means go ahead; otherwise no turn was taken, and this is how long to wait, a minute at most. A
  /// whole minute's turns may be taken at once. With `per_minute` 0 there is no limit.
  [[nodiscard]] Result<std::chrono::seconds> take_turn(std::string_view owner, std::int64_t per_minute) const;
  /// For a scan that stores nothing. All of the charge is made, or none of it.
  [[nodiscard]] std::optional<StoreError> charge(std::string_view owner, const Charge& charge) const;
  [[nodiscard]] Result<MonthUsage> this_month(std::string_view owner) const;

 private:
  std::shared_ptr<const Vault> vault_;
};

/// Makes the charge in one transaction with what `store` writes first. Throws what guarded() catches.
void write_and_charge(const Vault& vault, std::string_view owner, const Charge& charge,
                      const std::function<void(sql::Session&)>& store);

}  // namespace idlens::storage
