// Scanning, keeping and forgetting: what every network interface is a door onto.
#pragma once

#include <chrono>
#include <optional>
#include <string_view>

#include "server/scan/scan_image.h"
#include "server/scan/worker_pool.h"
#include "storage/scan_store.h"

namespace idlens::server {

/// Any thread may call any method. The store must outlive the service.
class ScanService {
 public:
  ScanService(storage::ScanStore& store, storage::Clock clock, unsigned workers);

  /// Waits for a worker, or fails with kBusy when too many scans wait already. Stores nothing.
  Outcome<OrderedJson> scan(const ScanRequest& request);

  /// Stores the result durably, without its images, and returns it with its scan_id. With a lifetime of
  /// zero, nothing is written and the result comes back as it is.
  Outcome<OrderedJson> keep(OrderedJson result, std::chrono::hours lifetime);

  Outcome<OrderedJson> get(std::string_view scan_id);
  [[nodiscard]] std::optional<Failure> erase(std::string_view scan_id);
  [[nodiscard]] std::optional<Failure> check_ready();

 private:
  storage::ScanStore& store_;
  storage::Clock clock_;
  WorkerPool workers_;
};

}  // namespace idlens::server
