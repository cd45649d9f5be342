#include "server/scan/scan_service.h"

#include <nlohmann/json.hpp>

#include "server/log.h"
#include "server/scan/result.h"

namespace idlens::server {
namespace {

/// With no credentials there is one caller, and the unguessable id is the only way to a scan.
constexpr std::string_view kLocalOwner = "local";
constexpr std::size_t kMaxWaitingPerWorker = 64;

Failure failure_from(const storage::StoreError& error) {
  if (error.code == storage::StoreError::Code::kNotFound) return {Failure::Code::kNotFound, error.message};
  log_error(error.message);
  return {Failure::Code::kStoreFault, error.message};
}

std::optional<Failure> failure_from(const std::optional<storage::StoreError>& error) {
  return error ? std::optional(failure_from(*error)) : std::nullopt;
}

}  // namespace

ScanService::ScanService(storage::ScanStore& store, storage::Clock clock, unsigned workers)
    : store_(store), clock_(std::move(clock)), workers_(workers, kMaxWaitingPerWorker * workers) {}

Outcome<OrderedJson> ScanService::scan(const ScanRequest& request) {
  auto result = workers_.submit([&] { return scan_image(request, clock_()); });
  if (!result) return Failure{Failure::Code::kBusy, "The server is busy: too many scans are waiting."};
  return result->get();
}

Outcome<OrderedJson> ScanService::keep(OrderedJson result, std::chrono::hours lifetime) {
  if (lifetime == std::chrono::hours::zero()) return result;
  const std::string id = storage::random_id();
  const std::chrono::sys_seconds expires_at = clock_() + lifetime;
  mark_stored(result, id, expires_at);
  if (const auto error = store_.put(id, kLocalOwner, expires_at, to_text(without_images(result))))
    return failure_from(*error);
  return result;
}

Outcome<OrderedJson> ScanService::get(std::string_view scan_id) {
  const storage::Result<std::string> content = store_.get(scan_id, kLocalOwner);
  if (const auto* error = std::get_if<storage::StoreError>(&content)) return failure_from(*error);
  return OrderedJson::parse(std::get<std::string>(content));
}

std::optional<Failure> ScanService::erase(std::string_view scan_id) {
  return failure_from(store_.erase(scan_id, kLocalOwner));
}

std::optional<Failure> ScanService::check_ready() { return failure_from(store_.check_health()); }

}  // namespace idlens::server
