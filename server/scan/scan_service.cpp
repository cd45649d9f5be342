#include "server/scan/scan_service.h"

#include <nlohmann/json.hpp>

#include "ocr/image_error.h"
#include "server/iso_time.h"
#include "server/log.h"
#include "server/scan/image_file.h"
#include "server/scan/result.h"

namespace idlens::server {
namespace {

using std::chrono::sys_seconds;
using storage::StoreError;

/// With no credentials there is one caller, and the unguessable id is the only way to a scan.
constexpr std::string_view kLocalOwner = "local";
constexpr std::size_t kMaxWaitingPerWorker = 64;

/// What the store's expected errors mean for one kind of thing.
struct Codes {
  Failure::Code not_found;
  Failure::Code conflict;
};
constexpr Codes kScanCodes{Failure::Code::kNotFound, Failure::Code::kIdempotencyConflict};
constexpr Codes kUploadCodes{Failure::Code::kUploadGone, Failure::Code::kUploadConflict};

Failure failure_from(const StoreError& error, Codes codes = kScanCodes) {
  if (error.code == StoreError::Code::kNotFound) return {codes.not_found, error.message};
  if (error.code == StoreError::Code::kConflict) return {codes.conflict, error.message};
  if (error.code == StoreError::Code::kFull) return {Failure::Code::kBusy, error.message};
  if (error.code == StoreError::Code::kInvalid) return {Failure::Code::kInvalidRequest, error.message};
  log_error(error.message);
  return {Failure::Code::kStoreFault, error.message};
}

std::optional<Failure> failure_from(const std::optional<StoreError>& error, Codes codes = kScanCodes) {
  return error ? std::optional(failure_from(*error, codes)) : std::nullopt;
}

template <typename Value>
Outcome<Value> outcome_of(storage::Result<Value> result, Codes codes = kScanCodes) {
  if (const auto* error = std::get_if<StoreError>(&result)) return failure_from(*error, codes);
  return std::get<Value>(std::move(result));
}

OrderedJson row_of(const storage::StoredScan& scan) {
  const OrderedJson meta = OrderedJson::parse(scan.content).at("meta");
  return {{"id", meta.at("id")},
          {"status", meta.at("status")},
          {"duration_ms", meta.at("timing").at("total_ms")},
          {"reference", meta.at("reference")},
          {"created_at", meta.at("created_at")},
          {"expires_at", meta.at("expires_at")}};
}

}  // namespace

ScanService::ScanService(storage::Store& store, storage::Clock clock, unsigned workers)
    : store_(store), clock_(std::move(clock)), workers_(workers, kMaxWaitingPerWorker * workers) {}

Outcome<OrderedJson> ScanService::scan(const ScanRequest& request) {
  auto result = workers_.submit([&] { return scan_image(request, clock_()); });
  if (!result) return Failure{Failure::Code::kBusy, "The server is busy: too many scans are waiting."};
  return result->get();
}

Outcome<OrderedJson> ScanService::parse(std::string_view zone_text) const {
  const auto start = std::chrono::steady_clock::now();
  const sys_seconds now = clock_();
  const auto text = mrz::parse_text(zone_text, day_of(now));
  if (const auto* error = std::get_if<mrz::TextError>(&text)) {
    return Failure{Failure::Code::kInvalidRequest, error->message};
  }
  return result_of(std::get<mrz::ParsedText>(text), {now, std::chrono::steady_clock::now() - start});
}

Outcome<OrderedJson> ScanService::keep(OrderedJson result, std::chrono::hours lifetime,
                                       const storage::Replay& replay) {
  const std::string status = result.value("/meta/status"_json_pointer, "unreadable");
  if (lifetime > std::chrono::hours::zero()) {
    const std::string id = storage::random_id();
    const sys_seconds expires_at = clock_() + lifetime;
    mark_stored(result, id, expires_at);
    if (const auto error = store_.scans.put(id, kLocalOwner, expires_at, to_text(without_images(result)),
                                            {status}, replay)) {
      return error->code == StoreError::Code::kConflict ? get_replay(replay) : failure_from(*error);
    }
  } else if (const auto error = store_.usage.charge(kLocalOwner, {status})) {
    return failure_from(*error);
  }
  return result;
}

storage::Replay ScanService::replay_of(std::string_view idempotency_key, std::string_view request) const {
  return {digest(std::string(kLocalOwner) + '\n' + digest(idempotency_key)),
          digest(digest(idempotency_key) + std::string(request))};
}

Outcome<OrderedJson> ScanService::get_replay(const storage::Replay& replay) {
  const auto scan = store_.scans.get_replay(replay, kLocalOwner);
  if (const auto* error = std::get_if<StoreError>(&scan)) return failure_from(*error);
  return OrderedJson::parse(std::get<0>(scan).content);
}

Outcome<std::string> ScanService::get(std::string_view scan_id) {
  auto scan = store_.scans.get(scan_id, kLocalOwner);
  if (const auto* error = std::get_if<StoreError>(&scan)) return failure_from(*error);
  return std::move(std::get<0>(scan).content);
}

Outcome<std::chrono::seconds> ScanService::time_left(std::string_view scan_id) {
  const auto scan = store_.scans.get(scan_id, kLocalOwner);
  if (const auto* error = std::get_if<StoreError>(&scan)) return failure_from(*error);
  // The clock rounds down, so up to a second more has passed.
  return std::max(std::get<0>(scan).expires_at - clock_() - std::chrono::seconds(1), std::chrono::seconds(0));
}

Outcome<OrderedJson> ScanService::list(std::string_view cursor, int limit) {
  const auto found = store_.scans.list(kLocalOwner, cursor, limit);
  if (const auto* error = std::get_if<StoreError>(&found)) return failure_from(*error);
  const auto& [scans, next_cursor] = std::get<0>(found);
  OrderedJson page{{"scans", OrderedJson::array()}, {"next_cursor", nullptr}};
  for (const storage::StoredScan& scan : scans) page["scans"].push_back(row_of(scan));
  if (!next_cursor.empty()) page["next_cursor"] = next_cursor;
  return page;
}

std::optional<Failure> ScanService::erase(std::string_view scan_id) {
  return failure_from(store_.scans.erase(scan_id, kLocalOwner));
}

std::optional<Failure> ScanService::check_ready() { return failure_from(store_.check_health()); }

Outcome<OrderedJson> ScanService::usage() {
  const auto found = store_.usage.this_month(kLocalOwner);
  if (const auto* error = std::get_if<StoreError>(&found)) return failure_from(*error);
  const storage::MonthUsage& month = std::get<0>(found);
  return OrderedJson{{"period", {{"start", iso_time(month.start)}, {"end", iso_time(month.end)}}},
                     {"scans", {{"total", month.total()}, {"by_status", month.by_status}}},
                     {"quota", nullptr},
                     {"remaining", nullptr}};
}

Outcome<storage::Upload> ScanService::create_upload(std::string_view note) {
  return outcome_of(store_.uploads.create(kLocalOwner, note), kUploadCodes);
}

Outcome<storage::Upload> ScanService::find_upload(std::string_view id) {
  return outcome_of(store_.uploads.find(id, kLocalOwner), kUploadCodes);
}

std::optional<Failure> ScanService::fill_upload(std::string_view id, std::string_view file) {
  if (file.empty())
    return Failure{Failure::Code::kInvalidRequest, "The body is empty: send the file's bytes."};
  if (file.size() > ocr::kMaxImageBytes) return file_too_large();
  return failure_from(store_.uploads.fill(id, kLocalOwner, file), kUploadCodes);
}

Outcome<std::string> ScanService::read_upload(std::string_view id) {
  return outcome_of(store_.uploads.read(id, kLocalOwner), kUploadCodes);
}

std::optional<Failure> ScanService::erase_upload(std::string_view id) {
  return failure_from(store_.uploads.erase(id, kLocalOwner), kUploadCodes);
}

}  // namespace idlens::server
