// Scanning, keeping and forgetting: what every network interface is a door onto.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "server/scan/scan_image.h"
#include "server/scan/worker_pool.h"
#include "storage/store.h"

namespace idlens::server {

/// Any thread may call any method. The store must outlive the service.
class ScanService {
 public:
  ScanService(storage::Store& store, storage::Clock clock, unsigned workers);

  /// Waits for a worker, or fails with kBusy when too many scans wait already. Stores nothing.
  Outcome<OrderedJson> scan(const ScanRequest& request);
  [[nodiscard]] Outcome<OrderedJson> parse(std::string_view zone_text) const;

  /// Stores the result durably, without its images, and returns it with its scan_id. With a lifetime of
  /// zero, nothing is written and the result comes back as it is. If another call has meanwhile stored a
  /// result under the same replay key, that one is returned.
  Outcome<OrderedJson> keep(OrderedJson result, std::chrono::hours lifetime,
                            const storage::Replay& replay = {});
  /// `request` is all that makes two requests the same one.
  [[nodiscard]] storage::Replay replay_of(std::string_view idempotency_key, std::string_view request) const;
  [[nodiscard]] std::string digest(std::string_view bytes) const { return store_.scans.digest(bytes); }
  /// kNotFound when no scan is stored under the key.
  Outcome<OrderedJson> get_replay(const storage::Replay& replay);

  /// The result as JSON text.
  Outcome<std::string> get(std::string_view scan_id);
  Outcome<std::chrono::seconds> time_left(std::string_view scan_id);
  /// `{scans, next_cursor}`, the latest first, with no document data. The first page's cursor is empty.
  Outcome<OrderedJson> list(std::string_view cursor, int limit);
  [[nodiscard]] std::optional<Failure> erase(std::string_view scan_id);
  [[nodiscard]] std::optional<Failure> check_ready();

  /// The scans of this month, in UTC.
  Outcome<OrderedJson> usage();

  Outcome<storage::Upload> create_upload(std::string_view note);
  Outcome<storage::Upload> find_upload(std::string_view id);
  [[nodiscard]] std::optional<Failure> fill_upload(std::string_view id, std::string_view file);
  Outcome<std::string> read_upload(std::string_view id);
  std::optional<Failure> erase_upload(std::string_view id);

 private:
  storage::Store& store_;
  storage::Clock clock_;
  WorkerPool workers_;
};

}  // namespace idlens::server
