#include "server/scan/scan_service.h"

#include <charconv>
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

sys_seconds start_of_month(sys_seconds time, int months_later = 0) {
  const std::chrono::year_month_day day = day_of(time);
  return std::chrono::sys_days((day.year() / day.month() + std::chrono::months(months_later)) / 1);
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

ScanService::ScanService(storage::ScanStore& store, storage::Clock clock, unsigned workers)
    : store_(store),
      uploads_(store.uploads()),
      clock_(std::move(clock)),
      workers_(workers, kMaxWaitingPerWorker * workers) {}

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
  if (lifetime > std::chrono::hours::zero()) {
    const std::string id = storage::random_id();
    const sys_seconds expires_at = clock_() + lifetime;
    mark_stored(result, id, expires_at);
    if (const auto error = store_.put(id, kLocalOwner, expires_at, to_text(without_images(result)), replay)) {
      return error->code == StoreError::Code::kConflict ? get_replay(replay) : failure_from(*error);
    }
  }
  count(result);
  return result;
}

storage::Replay ScanService::replay_of(std::string_view idempotency_key, std::string_view request) const {
  return {digest(std::string(kLocalOwner) + '\n' + digest(idempotency_key)),
          digest(digest(idempotency_key) + std::string(request))};
}

Outcome<OrderedJson> ScanService::get_replay(const storage::Replay& replay) {
  const storage::Result<std::string> content = store_.get_replay(replay);
  if (const auto* error = std::get_if<StoreError>(&content)) return failure_from(*error);
  return OrderedJson::parse(std::get<std::string>(content));
}

Outcome<std::string> ScanService::get(std::string_view scan_id) {
  return outcome_of(store_.get(scan_id, kLocalOwner));
}

Outcome<std::chrono::seconds> ScanService::time_left(std::string_view scan_id) {
  return outcome_of(store_.time_left(scan_id, kLocalOwner));
}

Outcome<OrderedJson> ScanService::list(std::string_view cursor, int limit) {
  std::int64_t position = std::numeric_limits<std::int64_t>::max();
  const auto [end, fault] = std::from_chars(cursor.data(), cursor.data() + cursor.size(), position);
  if (!cursor.empty() && (fault != std::errc() || end != cursor.data() + cursor.size() || position <= 0)) {
    return Failure{Failure::Code::kInvalidRequest, "cursor is not a next_cursor that this server gave."};
  }
  // One more than is wanted tells whether there is another page.
  const auto found = store_.list(kLocalOwner, position, limit + 1);
  if (const auto* error = std::get_if<StoreError>(&found)) return failure_from(*error);
  const auto& scans = std::get<0>(found);
  OrderedJson page{{"scans", OrderedJson::array()}, {"next_cursor", nullptr}};
  for (int index = 0; index < limit && index < std::ssize(scans); ++index)
    page["scans"].push_back(row_of(scans[index]));
  if (std::ssize(scans) > limit) page["next_cursor"] = std::to_string(scans[limit - 1].position);
  return page;
}

std::optional<Failure> ScanService::erase(std::string_view scan_id) {
  return failure_from(store_.erase(scan_id, kLocalOwner));
}

std::optional<Failure> ScanService::check_ready() { return failure_from(store_.check_health()); }

void ScanService::count(const OrderedJson& result) {
  const std::string status = result.value("/meta/status"_json_pointer, "unreadable");
  const std::lock_guard lock(usage_mutex_);
  ++unsaved_usage_[{start_of_month(clock_()), status}];
}

void ScanService::save_usage() {
  const std::lock_guard lock(usage_mutex_);
  std::erase_if(unsaved_usage_, [this](const auto& entry) {
    const auto& [month, status] = entry.first;
    return !failure_from(store_.add_usage(kLocalOwner, month, status, entry.second));
  });
}

Outcome<OrderedJson> ScanService::usage() {
  save_usage();
  const sys_seconds now = clock_();
  const auto counts = store_.usage(kLocalOwner, start_of_month(now));
  if (const auto* error = std::get_if<StoreError>(&counts)) return failure_from(*error);
  std::int64_t total = 0;
  for (const auto& [status, scans] : std::get<0>(counts)) total += scans;
  return OrderedJson{
      {"period", {{"start", iso_time(start_of_month(now))}, {"end", iso_time(start_of_month(now, 1))}}},
      {"scans", {{"total", total}, {"by_status", std::get<0>(counts)}}},
      {"quota", nullptr},
      {"remaining", nullptr}};
}

Outcome<storage::Upload> ScanService::create_upload(std::string_view note) {
  return outcome_of(uploads_.create(kLocalOwner, note), kUploadCodes);
}

Outcome<storage::Upload> ScanService::find_upload(std::string_view id) {
  return outcome_of(uploads_.find(id, kLocalOwner), kUploadCodes);
}

std::optional<Failure> ScanService::fill_upload(std::string_view id, std::string_view file) {
  if (file.empty())
    return Failure{Failure::Code::kInvalidRequest, "The body is empty: send the file's bytes."};
  if (file.size() > ocr::kMaxImageBytes) return file_too_large();
  return failure_from(uploads_.fill(id, kLocalOwner, file), kUploadCodes);
}

Outcome<std::string> ScanService::read_upload(std::string_view id) {
  return outcome_of(uploads_.read(id, kLocalOwner), kUploadCodes);
}

std::optional<Failure> ScanService::erase_upload(std::string_view id) {
  return failure_from(uploads_.erase(id, kLocalOwner), kUploadCodes);
}

}  // namespace idlens::server
