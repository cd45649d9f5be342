#include "server/cli/with_service.h"

#include "server/cli/allocator.h"
#include "server/cli/terminal.h"
#include "server/service/service.h"
#include "server/service/store_failure.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"
#include "storage/sweeper.h"

namespace idlens::server {
namespace {

constexpr std::chrono::seconds kSweepInterval{30};

void report_sweep(const storage::Result<int>& result) {
  const Outcome<int> outcome = outcome_of(result);
  const int* erased = std::get_if<int>(&outcome);
  if (erased == nullptr || *erased == 0) return;
  log_info("sweep", {{"scans", std::int64_t{*erased}}});
  metrics::count_expired(*erased);
}

}  // namespace

int with_service(const ServerOptions& options, const std::function<int(Service&)>& body) {
  keep_freed_memory();
  share_one_arena();
  Outcome<ImageRoots> roots = ImageRoots::open(options.image_roots);
  if (const auto* failure = std::get_if<Failure>(&roots)) return fail(failure->message);
  auto opened = storage::open_store(options.store, storage::system_now);
  if (const auto* error = std::get_if<storage::StoreError>(&opened)) return fail(error->message);
  auto& store = std::get<storage::Store>(opened);

  const ServiceSettings settings{.workers = options.workers,
                                 .max_retain = std::chrono::hours(options.max_retain_hours),
                                 .limits = {options.rate_limit, options.monthly_quota}};
  Service service(store, std::get<ImageRoots>(std::move(roots)), settings, storage::system_now);
  const std::jthread sweeper = storage::start_sweeper(store.scans, kSweepInterval, report_sweep);
  return body(service);
}

}  // namespace idlens::server
