#include "server/service/kept_scans.h"

#include <simdjson.h>

#include <nlohmann/json.hpp>

#include "server/iso_time.h"
#include "server/service/store_failure.h"
#include "server/telemetry/audit.h"

namespace idlens::server {
namespace {

using std::chrono::seconds;

std::string text_without_images(OrderedJson result) {
  if (result.contains("images")) {
    for (OrderedJson& image : result["images"]) image = nullptr;
  }
  return to_text(result);
}

OrderedJson row_of(const storage::StoredScan& scan) {
  // Only the meta section is built: it is a twentieth of a result, and a page has up to a hundred.
  const simdjson::padded_string content(scan.content);
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document result = parser.iterate(content);
  const OrderedJson meta = OrderedJson::parse(result["meta"].get_object().value().raw_json().value());
  return {{"id", meta.at("id")},
          {"status", meta.at("status")},
          {"duration_ms", meta.at("timing").at("total_ms")},
          {"reference", meta.at("reference")},
          {"created_at", meta.at("created_at")},
          {"expires_at", meta.at("expires_at")}};
}

}  // namespace

Outcome<OrderedJson> KeptScans::keep(const Caller& caller, OrderedJson result, std::chrono::hours lifetime,
                                     const storage::Replay& replay, std::vector<std::string_view> uploads) {
  const std::string status = result["meta"]["status"];
  const storage::Charge charge{status, allowance_.quota_of(caller), std::move(uploads)};
  std::optional<Failure> failure;
  if (lifetime == std::chrono::hours::zero()) {
    failure = failure_from(store_.usage.charge(caller.owner, charge));
    // With no quota to keep and no upload to use up, a count that is lost is no reason to withhold a result.
    if (!charge.quota && charge.uploads.empty()) return result;
  } else {
    const std::string id = storage::random_id();
    const std::chrono::sys_seconds expires_at = clock_() + lifetime;
    result["scan_id"] = id;
    result["meta"]["id"] = id;
    result["meta"]["expires_at"] = iso_time(expires_at);
    failure = failure_from(
        store_.scans.put(id, caller.owner, expires_at, text_without_images(result), charge, replay));
    if (!failure) audit("store", caller, id, nullptr);
  }
  if (!failure) return result;
  if (failure->code == Failure::Code::kIdempotencyConflict) return get_replay(caller, replay);
  return failure->code == Failure::Code::kOverQuota ? allowance_.over_quota(caller) : *failure;
}

storage::Replay KeptScans::replay_of(const Caller& caller, std::string_view idempotency_key,
                                     std::string_view request) const {
  return {digest(caller.owner + '\n' + digest(idempotency_key)),
          digest(digest(idempotency_key) + std::string(request))};
}

Outcome<OrderedJson> KeptScans::get_replay(const Caller& caller, const storage::Replay& replay) {
  const Outcome<storage::StoredScan> found = outcome_of(store_.scans.get_replay(replay, caller.owner));
  if (const auto* failure = std::get_if<Failure>(&found)) return *failure;
  OrderedJson result = OrderedJson::parse(std::get<storage::StoredScan>(found).content);
  audit("read", caller, result["scan_id"].get_ref<const std::string&>(), nullptr);
  return result;
}

Outcome<KeptScan> KeptScans::get(const Caller& caller, std::string_view scan_id) {
  Outcome<storage::StoredScan> found = outcome_of(store_.scans.get(scan_id, caller.owner));
  const auto* failure = std::get_if<Failure>(&found);
  audit("read", caller, scan_id, failure);
  if (failure != nullptr) return *failure;
  auto& scan = std::get<storage::StoredScan>(found);
  // The clock rounds down, so up to a second more has passed.
  return KeptScan{std::move(scan.content), std::max(scan.expires_at - clock_() - seconds(1), seconds(0))};
}

bool KeptScans::is_gone(const Caller& caller, std::string_view scan_id) const {
  const storage::Result<storage::StoredScan> found = store_.scans.get(scan_id, caller.owner);
  const auto* error = std::get_if<storage::StoreError>(&found);
  return error != nullptr && error->code == storage::StoreError::Code::kNotFound;
}

Outcome<OrderedJson> KeptScans::list(const Caller& caller, std::string_view cursor, int limit) {
  const Outcome<storage::ScanPage> found = outcome_of(store_.scans.list(caller.owner, cursor, limit));
  const auto* failure = std::get_if<Failure>(&found);
  audit("list", caller, "", failure);
  if (failure != nullptr) return *failure;
  const auto& page = std::get<storage::ScanPage>(found);
  OrderedJson rows = OrderedJson::array();
  for (const storage::StoredScan& scan : page.scans) rows.push_back(row_of(scan));
  return OrderedJson{
      {"scans", std::move(rows)},
      {"next_cursor", page.next_cursor.empty() ? OrderedJson() : OrderedJson(page.next_cursor)}};
}

std::optional<Failure> KeptScans::erase(const Caller& caller, std::string_view scan_id) {
  std::optional<Failure> failure = failure_from(store_.scans.erase(scan_id, caller.owner));
  audit("delete", caller, scan_id, failure ? &*failure : nullptr);
  return failure;
}

}  // namespace idlens::server
