// Keeping, fetching and forgetting each caller's results. Every step leaves an audit line.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

#include "server/service/allowance.h"
#include "storage/store.h"

namespace idlens::server {

struct KeptScan {
  std::string json;
  std::chrono::seconds time_left;
};

/// Any thread may call any method. What it is given must outlive it.
class KeptScans {
 public:
  KeptScans(const storage::Store& store, Allowance& allowance, storage::Clock clock)
      : store_(store), allowance_(allowance), clock_(std::move(clock)) {}

  /// Stores the result durably, without its images, and returns it with its scan_id. The same transaction
  /// charges the quota and uses up the uploads. With a lifetime of zero it does only those. If another call
  /// has meanwhile stored a result under the same replay key, that one is returned.
  Outcome<OrderedJson> keep(const Caller& caller, OrderedJson result, std::chrono::hours lifetime,
                            const storage::Replay& replay = {}, std::vector<std::string_view> uploads = {});
  /// `request` is all that makes two requests the same one.
  [[nodiscard]] storage::Replay replay_of(const Caller& caller, std::string_view idempotency_key,
                                          std::string_view request) const;
  [[nodiscard]] std::string digest(std::string_view bytes) const { return store_.scans.digest(bytes); }
  /// Whether no scan is stored under the key. False too while the store cannot tell.
  [[nodiscard]] bool is_key_free(const Caller& caller, std::string_view idempotency_key) const;
  /// kNotFound when no scan is stored under the key.
  Outcome<OrderedJson> get_replay(const Caller& caller, const storage::Replay& replay);

  Outcome<KeptScan> get(const Caller& caller, std::string_view scan_id);
  /// False too while the store cannot tell.
  [[nodiscard]] bool is_gone(const Caller& caller, std::string_view scan_id) const;
  /// `{scans, next_cursor}`, the latest first, with no document data. The first page's cursor is empty.
  Outcome<OrderedJson> list(const Caller& caller, std::string_view cursor, int limit);
  [[nodiscard]] std::optional<Failure> erase(const Caller& caller, std::string_view scan_id);

 private:
  const storage::Store& store_;
  Allowance& allowance_;
  storage::Clock clock_;
};

}  // namespace idlens::server
