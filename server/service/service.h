// What every network interface is a door onto.
#pragma once

#include "server/service/image_roots.h"
#include "server/service/kept_scans.h"
#include "server/service/readers.h"
#include "server/service/scan_order.h"
#include "server/service/uploads.h"
#include "storage/store.h"

namespace idlens::server {

struct ServiceSettings {
  unsigned workers = 1;
  std::chrono::hours max_retain{8760};
  ScanLimits limits{};
};

/// Any thread may use any part. The store must outlive it.
struct Service {
  Service(storage::Store& its_store, ImageRoots image_roots, const ServiceSettings& settings,
          const storage::Clock& clock)
      : store(its_store),
        roots(std::move(image_roots)),
        allowance(store.usage, clock, settings.limits),
        uploads(store),
        scans(store, allowance, clock),
        readers(settings.workers, clock),
        orders(*this, settings.max_retain) {}

  storage::Store& store;
  const ImageRoots roots;
  Allowance allowance;
  Uploads uploads;
  KeptScans scans;
  Readers readers;
  ScanOrders orders;
};

}  // namespace idlens::server
