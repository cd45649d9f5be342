#include "server/service/kept_scans.h"

#include <simdjson.h>

#include <nlohmann/json.hpp>

#include "server/iso_time.h"
#include "server/service/store_failure.h"
#include "server/telemetry/audit.h"

namespace idlens::server {
namespace {

using std::chrono::seconds;

bool is_not_found(const storage::Result<storage::StoredScan>& found) {
  const auto* error = std::get_if<storage::StoreError>(&found);
  return error != nullptr && error->code == storage::StoreError::Code::kNotFound;
}

std::string text_without_images(OrderedJson result) {
  if (result.contains("images")) {
    for (OrderedJson& image : result["images"]) image = nullptr;
  }
  return to_text(result);
}

OrderedJson scalar_of(simdjson::dom::element value) {
  if (value.is_string()) return value.get_string().value();
  if (value.is_int64()) return value.get_int64().value();
  return value.is_null() ? OrderedJson() : OrderedJson(value.get_double().value());
}

/// A page has up to a hundred rows, so no more of a result is built than its row shows.
OrderedJson row_of(simdjson::dom::element meta) {
  OrderedJson::object_t row;
  row.reserve(6);
  for (const char* name : {"id", "status"}) row.emplace(name, scalar_of(meta[name]));
  row.emplace("duration_ms", scalar_of(meta["timing"]["total_ms"]));
  for (const char* name : {"reference", "created_at", "expires_at"}) row.emplace(name, scalar_of(meta[name]));
  return row;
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

bool KeptScans::is_key_free(const Caller& caller, std::string_view idempotency_key) const {
  return is_not_found(store_.scans.get_replay(replay_of(caller, idempotency_key, ""), caller.owner));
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
  return is_not_found(store_.scans.get(scan_id, caller.owner));
}

Outcome<OrderedJson> KeptScans::list(const Caller& caller, std::string_view cursor, int limit) {
  const Outcome<storage::ScanPage> found = outcome_of(store_.scans.list(caller.owner, cursor, limit));
  const auto* failure = std::get_if<Failure>(&found);
  audit("list", caller, "", failure);
  if (failure != nullptr) return *failure;
  const auto& page = std::get<storage::ScanPage>(found);
  OrderedJson listed{{"scans", OrderedJson::array()}, {"next_cursor", nullptr}};
  if (!page.next_cursor.empty()) listed["next_cursor"] = page.next_cursor;
  simdjson::dom::parser parser;
  for (const storage::StoredScan& scan : page.scans)
    listed["scans"].push_back(row_of(parser.parse(scan.content)["meta"]));
  return listed;
}

std::optional<Failure> KeptScans::erase(const Caller& caller, std::string_view scan_id) {
  std::optional<Failure> failure = failure_from(store_.scans.erase(scan_id, caller.owner));
  audit("delete", caller, scan_id, failure ? &*failure : nullptr);
  return failure;
}

}  // namespace idlens::server
