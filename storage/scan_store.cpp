#include "storage/scan_store.h"

#include "storage/seal_context.h"

namespace idlens::storage {
namespace {

constexpr char kRecordVersion = 1;
constexpr std::string_view kKeyCheckContext = "key_check";
/// Requests get their turn at the database between batches.
constexpr int kSweepBatch = 500;

std::string context_of(const Record& record) { return seal_context("scan/1", record); }

StoreError not_found() {
  return {StoreError::Code::kNotFound, "No scan has this id: it is unknown, has expired or was deleted."};
}

}  // namespace

ScanStore::ScanStore(std::unique_ptr<Backend> backend, const Key& master_key, Clock clock)
    : backend_(std::move(backend)),
      key_(master_key.derive(KeyPurpose::kRecords)),
      replay_key_(master_key.derive(KeyPurpose::kReplay)),
      clock_(std::move(clock)) {}

Result<ScanStore> ScanStore::open(std::unique_ptr<Backend> backend, const Key& master_key, Clock clock) {
  return guarded([&]() -> Result<ScanStore> {
    ScanStore store(std::move(backend), master_key, std::move(clock));
    const std::string proof = store.backend_->key_check(store.key_.seal("", kKeyCheckContext));
    if (store.key_.unseal(proof, kKeyCheckContext)) return store;
    return StoreError{StoreError::Code::kBadKey,
                      "Wrong key: this store was sealed with another key file. Nothing was changed."};
  });
}

std::optional<StoreError> ScanStore::put(std::string_view id, std::string_view owner,
                                         std::chrono::sys_seconds expires_at, std::string_view content,
                                         const Replay& replay) {
  Record record{std::string(id), std::string(owner), expires_at, {}, replay};
  record.sealed = kRecordVersion + key_.seal(content, context_of(record));
  return guarded([&]() -> std::optional<StoreError> {
    if (backend_->insert(record)) return std::nullopt;
    return StoreError{StoreError::Code::kConflict, "Another call has just used this idempotency key."};
  });
}

Result<std::string> ScanStore::unseal(const Record& record) const {
  if (record.sealed.starts_with(kRecordVersion)) {
    auto content = key_.unseal(std::string_view(record.sealed).substr(1), context_of(record));
    if (content) return std::move(*content);
  }
  return StoreError{StoreError::Code::kCorrupt,
                    "The stored scan is damaged or was altered. Delete it and scan the document again."};
}

std::optional<Record> ScanStore::find_live(std::string_view id, std::string_view owner) {
  std::optional<Record> record = backend_->find(id);
  if (record && (record->owner != owner || record->expires_at <= clock_())) record.reset();
  return record;
}

Result<std::string> ScanStore::get(std::string_view id, std::string_view owner) {
  return guarded([&]() -> Result<std::string> {
    const std::optional<Record> record = find_live(id, owner);
    if (!record) return not_found();
    return unseal(*record);
  });
}

Result<std::chrono::seconds> ScanStore::time_left(std::string_view id, std::string_view owner) {
  return guarded([&]() -> Result<std::chrono::seconds> {
    const std::optional<Record> record = find_live(id, owner);
    if (!record) return not_found();
    // The clock rounds down, so up to a second more has passed.
    return std::max(record->expires_at - clock_() - std::chrono::seconds(1), std::chrono::seconds(0));
  });
}

Result<std::vector<StoredScan>> ScanStore::list(std::string_view owner, std::int64_t position, int at_most) {
  return guarded([&]() -> Result<std::vector<StoredScan>> {
    std::vector<StoredScan> scans;
    while (std::ssize(scans) < at_most) {
      const int wanted = at_most - static_cast<int>(scans.size());
      const std::vector<Record> records = backend_->list(owner, clock_(), position, wanted);
      for (const Record& record : records) {
        position = record.position;
        Result<std::string> content = unseal(record);
        if (auto* text = std::get_if<std::string>(&content)) scans.push_back({std::move(*text), position});
      }
      if (std::ssize(records) < wanted) break;
    }
    return scans;
  });
}

Result<std::string> ScanStore::get_replay(const Replay& replay) {
  return guarded([&]() -> Result<std::string> {
    const std::optional<Record> record = backend_->find_by_replay_key(replay.key);
    if (!record) return not_found();
    if (record->expires_at <= clock_()) {
      backend_->erase(record->id);  // It would hold the key until the next sweep.
      return not_found();
    }
    if (record->replay.request == replay.request) return unseal(*record);
    return StoreError{StoreError::Code::kConflict,
                      "This idempotency key was used with another image or other options."};
  });
}

std::optional<StoreError> ScanStore::add_usage(std::string_view owner, std::chrono::sys_seconds period,
                                               std::string_view status, std::int64_t scans) {
  return guarded([&]() -> std::optional<StoreError> {
    backend_->add_usage(owner, period, status, scans);
    return std::nullopt;
  });
}

Result<Usage> ScanStore::usage(std::string_view owner, std::chrono::sys_seconds period) {
  return guarded([&]() -> Result<Usage> { return backend_->usage(owner, period); });
}

std::optional<StoreError> ScanStore::erase(std::string_view id, std::string_view owner) {
  return guarded([&]() -> std::optional<StoreError> {
    if (find_live(id, owner) && backend_->erase(id)) return std::nullopt;
    return not_found();
  });
}

Result<int> ScanStore::sweep() {
  return guarded([&]() -> Result<int> {
    for (int total = 0;;) {
      const int erased = backend_->erase_expired(clock_(), kSweepBatch);
      total += erased;
      if (erased < kSweepBatch) return total;
    }
  });
}

std::optional<StoreError> ScanStore::check_health() {
  return guarded([&]() -> std::optional<StoreError> {
    backend_->ping();
    return std::nullopt;
  });
}

}  // namespace idlens::storage
