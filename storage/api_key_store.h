// The keys that callers present. Each is "idl_" and 256 random bits in hexadecimal, kept as a digest only.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/store_error.h"

namespace idlens::storage {

class Vault;

inline constexpr std::string_view kApiKeyPrefix = "idl_";

struct ApiKey {
  std::string name;
  std::string owner;                          ///< "key:" and a random id.
  std::optional<std::int64_t> rate_limit;     ///< Scans a minute; 0 is no limit, and none is the server's.
  std::optional<std::int64_t> monthly_quota;  ///< Scans a month, likewise.
  std::chrono::sys_seconds created_at;
  std::optional<std::chrono::sys_seconds> revoked_at;
};

/// A limit that is not given stays as it is, and one given as empty is removed.
struct LimitChanges {
  std::optional<std::optional<std::int64_t>> rate_limit{};
  std::optional<std::optional<std::int64_t>> monthly_quota{};
};

/// Any thread may call any method.
class ApiKeyStore {
 public:
  explicit ApiKeyStore(std::shared_ptr<const Vault> vault) : vault_(std::move(vault)) {}

  /// kNotFound if it is unknown or revoked.
  [[nodiscard]] Result<ApiKey> find(std::string_view secret) const;
  /// Stays true after the last is revoked.
  [[nodiscard]] Result<bool> ever_had_one() const;

  /// The key of a new caller. kConflict if a live key has the name.
  [[nodiscard]] Result<std::string> create(std::string_view name, const LimitChanges& limits = {}) const;
  /// A new key, in place of the old, for the latest caller of that name, revoked or not.
  [[nodiscard]] Result<std::string> replace(std::string_view name, const LimitChanges& limits = {}) const;
  [[nodiscard]] std::optional<StoreError> change_limits(std::string_view name,
                                                        const LimitChanges& limits) const;
  [[nodiscard]] std::optional<StoreError> revoke(std::string_view name) const;
  /// The oldest first, with those that are revoked.
  [[nodiscard]] Result<std::vector<ApiKey>> list() const;

 private:
  std::shared_ptr<const Vault> vault_;
};

}  // namespace idlens::storage
