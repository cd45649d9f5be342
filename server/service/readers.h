// The workers that read images, and the queue before them.
#pragma once

#include "server/caller.h"
#include "server/scan/scan_image.h"
#include "server/service/worker_pool.h"
#include "storage/clock.h"

namespace idlens::server {

/// Any thread may call any method.
class Readers {
 public:
  Readers(unsigned workers, storage::Clock clock);

  /// Waits for a worker, or fails when too many scans wait already or this one has waited too long.
  Outcome<OrderedJson> read(const Caller& caller, const ScanRequest& request);

  [[nodiscard]] std::size_t count() const { return workers_.size(); }
  [[nodiscard]] std::size_t waiting() const { return workers_.waiting(); }

 private:
  storage::Clock clock_;
  WorkerPool workers_;
};

}  // namespace idlens::server
