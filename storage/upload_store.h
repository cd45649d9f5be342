// Files on their way to a scan: sealed, written once, and short-lived.
#pragma once

#include <memory>

#include "storage/backend.h"
#include "storage/clock.h"
#include "storage/key.h"

namespace idlens::storage {

inline constexpr std::chrono::minutes kUploadLifetime{10};
inline constexpr UploadLoad kMaxUploadLoad{.count = 1000, .bytes = std::int64_t{256} << 20};

struct Upload {
  std::string id;
  std::chrono::sys_seconds expires_at;
  std::string note;  ///< For whoever sends the file.
  bool has_file;
};

/// Any thread may call any method.
class UploadStore {
 public:
  UploadStore(std::shared_ptr<Backend> backend, const Key& key, Clock clock)
      : backend_(std::move(backend)), key_(key), clock_(std::move(clock)) {}

  [[nodiscard]] Result<Upload> create(std::string_view owner, std::string_view note);
  [[nodiscard]] Result<Upload> find(std::string_view id, std::string_view owner);
  [[nodiscard]] std::optional<StoreError> fill(std::string_view id, std::string_view owner,
                                               std::string_view file);
  [[nodiscard]] Result<std::string> read(std::string_view id, std::string_view owner);
  /// Of several calls at once, one succeeds.
  [[nodiscard]] std::optional<StoreError> erase(std::string_view id, std::string_view owner);

 private:
  std::optional<UploadRecord> find_live(std::string_view id, std::string_view owner);

  std::shared_ptr<Backend> backend_;
  Key key_;
  Clock clock_;
};

}  // namespace idlens::storage
