#include "storage/usage_store.h"

#include <set>

#include "storage/vault.h"

namespace idlens::storage {
namespace {

using std::chrono::microseconds;
using std::chrono::seconds;
using std::chrono::sys_seconds;

constexpr microseconds kMinute = std::chrono::minutes(1);

void count_scan(sql::Session& session, std::string_view owner, const Charge& charge, sys_seconds now) {
  const std::int64_t period = sql::unix_time(month_of(now).start);
  if (charge.quota) {
    session.lock("quota " + std::string(owner));
    const sql::Rows used = session.run(
        "SELECT CAST(sum(scans) AS BIGINT) FROM usage WHERE owner = $1 AND period = $2", {owner, period});
    if (used[0][0].integer >= *charge.quota) throw Refusal(StoreError::Code::kOverQuota, "Over quota.");
  }
  session.run(
      "INSERT INTO usage VALUES ($1, $2, $3, 1) "
      "ON CONFLICT (owner, period, status) DO UPDATE SET scans = usage.scans + 1",
      {owner, period, charge.status});
}

void use_uploads(sql::Session& session, std::string_view owner, const Charge& charge) {
  // Once each, and in one order, so that two scans cannot wait for each other.
  for (const std::string_view id : std::set(charge.uploads.begin(), charge.uploads.end())) {
    if (!may_be_an_id(id) ||
        session.run("DELETE FROM uploads WHERE id = $1 AND owner = $2 RETURNING 1", {id, owner}).empty()) {
      throw Refusal(StoreError::Code::kUploadGone,
                    "The upload has just expired, or was used by another call.");
    }
  }
}

}  // namespace

MonthUsage month_of(sys_seconds time) {
  const std::chrono::year_month_day day(std::chrono::floor<std::chrono::days>(time));
  const std::chrono::year_month month = day.year() / day.month();
  return {std::chrono::sys_days(month / 1), std::chrono::sys_days((month + std::chrono::months(1)) / 1)};
}

std::int64_t MonthUsage::total() const {
  std::int64_t sum = 0;
  for (const auto& [status, scans] : by_status) sum += scans;
  return sum;
}

void write_and_charge(const Vault& vault, std::string_view owner, const Charge& charge,
                      const std::function<void(sql::Session&)>& store) {
  const bool is_count_alone = !store && charge.uploads.empty();
  vault.write(is_count_alone ? sql::Commit::kQuick : sql::Commit::kDurable, [&](sql::Session& session) {
    if (store) store(session);
    use_uploads(session, owner, charge);
    count_scan(session, owner, charge, vault.clock());
  });
  if (charge.uploads.empty()) return;
  try {
    vault.database->wipe();
  } catch (const std::runtime_error&) {
    // The scan is paid for, so its caller must have it. The next sweep wipes, or reports why it cannot.
  }
}

// The generic cell rate algorithm: `due_at` is when the owner's turns so far would be over at the steady
// rate.
Result<seconds> UsageStore::take_turn(std::string_view owner, std::int64_t per_minute) const {
  if (per_minute <= 0) return seconds(0);
  return guarded([&]() -> Result<seconds> {
    const microseconds interval = kMinute / per_minute;
    microseconds wait{};
    vault_->write(sql::Commit::kQuick, [&](sql::Session& session) {
      session.lock("turns " + std::string(owner));
      const sql::Rows stored = session.run("SELECT due_at FROM turns WHERE owner = $1", {owner});
      const microseconds now = vault_->clock().time_since_epoch();
      microseconds due_at = std::max(now, microseconds(stored.empty() ? 0 : stored[0][0].integer));
      wait = due_at + interval - kMinute - now;
      if (wait > kMinute) {  // The clock went back.
        due_at = now + kMinute;
        wait = interval;
      } else if (wait > microseconds(0)) {
        return;
      } else {
        due_at += interval;
      }
      session.run("INSERT INTO turns VALUES ($1, $2) ON CONFLICT (owner) DO UPDATE SET due_at = $2",
                  {owner, due_at.count()});
    });
    return std::max(std::chrono::ceil<seconds>(wait), seconds(0));
  });
}

std::optional<StoreError> UsageStore::charge(std::string_view owner, const Charge& charge) const {
  return guarded([&] { write_and_charge(*vault_, owner, charge, nullptr); });
}

Result<MonthUsage> UsageStore::this_month(std::string_view owner) const {
  return guarded([&]() -> Result<MonthUsage> {
    MonthUsage month = month_of(vault_->clock());
    for (const sql::Row& row :
         vault_->read("SELECT status, scans FROM usage WHERE owner = $1 AND period = $2",
                      {owner, sql::unix_time(month.start)})) {
      month.by_status[row[0].bytes] = row[1].integer;
    }
    return month;
  });
}

}  // namespace idlens::storage
