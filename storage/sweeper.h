#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "storage/scan_store.h"

namespace idlens::storage {

/// Sweeps at once and then after each interval, until the returned thread is destroyed. `report` is called
/// on that thread with the outcome of every sweep.
[[nodiscard]] std::jthread start_sweeper(const ScanStore& store, std::chrono::milliseconds interval,
                                         std::function<void(const Result<int>&)> report);

}  // namespace idlens::storage
