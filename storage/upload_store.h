// Files on their way to a scan: sealed, written once, and short-lived.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "storage/store_error.h"

namespace idlens::storage {

class Vault;

struct UploadLoad {
  std::int64_t count;
  std::int64_t bytes;
};

inline constexpr std::chrono::minutes kUploadLifetime{10};
inline constexpr UploadLoad kMaxUploadsOfOwner{.count = 1000, .bytes = std::int64_t{256} << 20};
inline constexpr UploadLoad kMaxUploadsInAll{.count = 8000, .bytes = std::int64_t{2} << 30};

struct Upload {
  std::string id;
  std::string owner;
  std::chrono::sys_seconds expires_at;
  std::string note;  ///< For whoever sends the file.
  bool has_file;
};

/// Any thread may call any method. A scan uses an upload up through its Charge.
class UploadStore {
 public:
  explicit UploadStore(std::shared_ptr<const Vault> vault) : vault_(std::move(vault)) {}

  [[nodiscard]] Result<Upload> create(std::string_view owner, std::string_view note) const;
  /// With no owner given, the unguessable id is enough.
  [[nodiscard]] Result<Upload> find(std::string_view id, std::optional<std::string_view> owner) const;
  [[nodiscard]] std::optional<StoreError> fill(std::string_view id, std::string_view owner,
                                               std::string_view file) const;
  [[nodiscard]] Result<std::string> read(std::string_view id, std::string_view owner) const;
  /// Of several calls at once, one succeeds.
  [[nodiscard]] std::optional<StoreError> erase(std::string_view id, std::string_view owner) const;

 private:
  std::shared_ptr<const Vault> vault_;
};

}  // namespace idlens::storage
