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

namespace idlens::storage {

/// Any thread may call any method.
class ScanStore {
 public:
  /// Refuses a key other than the one that the store was first opened with.
  static Result<ScanStore> open(std::unique_ptr<Backend> backend, const Key& master_key, Clock clock);

  /// The content is durable when this returns no error.
  [[nodiscard]] std::optional<StoreError> put(std::string_view id, std::string_view owner,
                                              std::chrono::sys_seconds expires_at, std::string_view content);
  [[nodiscard]] Result<std::string> get(std::string_view id, std::string_view owner);
  /// Also erases a record that fails its seal.
  [[nodiscard]] std::optional<StoreError> erase(std::string_view id, std::string_view owner);
  /// Erases what has expired, and says how many that was.
  Result<int> sweep();
  [[nodiscard]] std::optional<StoreError> check_health();

 private:
  ScanStore(std::unique_ptr<Backend> backend, const Key& key, Clock clock);
  std::optional<Record> find_live(std::string_view id, std::string_view owner);

  std::unique_ptr<Backend> backend_;
  Key key_;
  Clock clock_;
};

}  // namespace idlens::storage
