// Sealed, expiring results, whichever database holds them.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "storage/backend.h"
#include "storage/clock.h"
#include "storage/key.h"
#include "storage/store_error.h"
#include "storage/upload_store.h"

namespace idlens::storage {

struct StoredScan {
  std::string content;
  std::int64_t position;  ///< Where a list can go on from.
};

/// Any thread may call any method.
class ScanStore {
 public:
  /// Refuses a key other than the one that the store was first opened with.
  static Result<ScanStore> open(std::unique_ptr<Backend> backend, const Key& master_key, Clock clock);

  /// The content is durable when this returns no error. kConflict: another scan has this replay key.
  [[nodiscard]] std::optional<StoreError> put(std::string_view id, std::string_view owner,
                                              std::chrono::sys_seconds expires_at, std::string_view content,
                                              const Replay& replay = {});
  [[nodiscard]] Result<std::string> get(std::string_view id, std::string_view owner);
  [[nodiscard]] Result<std::chrono::seconds> time_left(std::string_view id, std::string_view owner);
  /// Those before `position`, the latest first, without any that fail their seal.
  [[nodiscard]] Result<std::vector<StoredScan>> list(std::string_view owner, std::int64_t position,
                                                     int at_most);
  /// Also erases a record that fails its seal.
  [[nodiscard]] std::optional<StoreError> erase(std::string_view id, std::string_view owner);
  /// Erases what has expired, and says how many scans that was.
  Result<int> sweep();
  [[nodiscard]] std::optional<StoreError> check_health();

  /// Tells nothing of the text to someone without the key.
  [[nodiscard]] std::string digest(std::string_view text) const { return replay_key_.digest(text); }
  /// The scan that was put with this key: kNotFound if none, and kConflict if it was for another request.
  [[nodiscard]] Result<std::string> get_replay(const Replay& replay);

  [[nodiscard]] std::optional<StoreError> add_usage(std::string_view owner, std::chrono::sys_seconds period,
                                                    std::string_view status, std::int64_t scans);
  [[nodiscard]] Result<Usage> usage(std::string_view owner, std::chrono::sys_seconds period);

  [[nodiscard]] UploadStore uploads() const { return {backend_, key_, clock_}; }

 private:
  ScanStore(std::unique_ptr<Backend> backend, const Key& master_key, Clock clock);
  std::optional<Record> find_live(std::string_view id, std::string_view owner);
  [[nodiscard]] Result<std::string> unseal(const Record& record) const;

  std::shared_ptr<Backend> backend_;
  Key key_;
  Key replay_key_;
  Clock clock_;
};

}  // namespace idlens::storage
