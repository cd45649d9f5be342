// Sealed, expiring results, whichever database holds them.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "storage/store_error.h"
#include "storage/usage_store.h"

namespace idlens::storage {

/// Keyed digests by which a repeated request finds the scan that it made.
struct Replay {
  std::string key;  ///< Of the owner and the idempotency key. Empty when there was none.
  std::string request;
};

struct StoredScan {
  std::string content;
  std::chrono::sys_seconds expires_at;
};

struct ScanPage {
  std::vector<StoredScan> scans;
  std::string next_cursor;  ///< Sealed, and its owner's alone. Empty on the last page.
};

/// Any thread may call any method.
class ScanStore {
 public:
  explicit ScanStore(std::shared_ptr<const Vault> vault) : vault_(std::move(vault)) {}

  /// Stores and charges in one transaction, which is durable when this returns no error. kConflict, before
  /// any error of the charge: another scan has this replay key.
  [[nodiscard]] std::optional<StoreError> put(std::string_view id, std::string_view owner,
                                              std::chrono::sys_seconds expires_at, std::string_view content,
                                              const Charge& charge, const Replay& replay = {}) const;
  [[nodiscard]] Result<StoredScan> get(std::string_view id, std::string_view owner) const;
  /// The scan that was put with this key: kNotFound if none, and kConflict if it was for another request.
  [[nodiscard]] Result<StoredScan> get_replay(const Replay& replay, std::string_view owner) const;
  /// The latest first, without any that fail their seal. The first page's cursor is empty, and one that no
  /// page gave is kInvalid.
  [[nodiscard]] Result<ScanPage> list(std::string_view owner, std::string_view cursor, int at_most) const;
  /// Also erases a record that fails its seal.
  [[nodiscard]] std::optional<StoreError> erase(std::string_view id, std::string_view owner) const;
  /// Erases what has expired, uploads too, and says how many scans that was.
  [[nodiscard]] Result<int> sweep(const std::stop_token& stop = {}) const;

  /// Tells nothing of the text to someone without the key, and stays the same when the key is rotated.
  [[nodiscard]] std::string digest(std::string_view text) const;

 private:
  std::shared_ptr<const Vault> vault_;
};

}  // namespace idlens::storage
