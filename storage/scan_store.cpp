#include "storage/scan_store.h"

namespace idlens::storage {
namespace {

constexpr char kRecordVersion = 1;
constexpr std::string_view kKeyCheckContext = "key_check";
/// Requests get their turn at the database between batches.
constexpr int kSweepBatch = 500;

/// Ties a seal to its row, so that a record cannot be moved, given away or made to live longer. Only the
/// owner is free text, and it comes last, so no two rows have the same context.
std::string context_of(const Record& record) {
  return "scan/1\n" + record.id + '\n' + std::to_string(record.expires_at.time_since_epoch().count()) + '\n' +
         record.owner;
}

StoreError not_found() {
  return {StoreError::Code::kNotFound, "No scan has this id: it is unknown, has expired or was deleted."};
}

/// Where a backend's exceptions become values.
template <typename Action>
std::invoke_result_t<Action> guarded(Action action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    return StoreError{StoreError::Code::kUnavailable, std::string("The store failed: ") + error.what() + "."};
  }
}

}  // namespace

ScanStore::ScanStore(std::unique_ptr<Backend> backend, const Key& key, Clock clock)
    : backend_(std::move(backend)), key_(key), clock_(std::move(clock)) {}

Result<ScanStore> ScanStore::open(std::unique_ptr<Backend> backend, const Key& master_key, Clock clock) {
  return guarded([&]() -> Result<ScanStore> {
    const Key key = master_key.derive(KeyPurpose::kRecords);
    if (!key.unseal(backend->key_check(key.seal("", kKeyCheckContext)), kKeyCheckContext)) {
      return StoreError{StoreError::Code::kBadKey,
                        "Wrong key: this store was sealed with another key file. Nothing was changed."};
    }
    return ScanStore(std::move(backend), key, std::move(clock));
  });
}

std::optional<StoreError> ScanStore::put(std::string_view id, std::string_view owner,
                                         std::chrono::sys_seconds expires_at, std::string_view content) {
  Record record{std::string(id), std::string(owner), expires_at, {}};
  record.sealed = kRecordVersion + key_.seal(content, context_of(record));
  return guarded([&]() -> std::optional<StoreError> {
    backend_->insert(record);
    return std::nullopt;
  });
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
    if (record->sealed.starts_with(kRecordVersion)) {
      auto content = key_.unseal(std::string_view(record->sealed).substr(1), context_of(*record));
      if (content) return std::move(*content);
    }
    return StoreError{StoreError::Code::kCorrupt,
                      "The stored scan is damaged or was altered. Delete it and scan the document again."};
  });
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
