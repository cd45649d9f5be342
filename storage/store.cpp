#include "storage/store.h"

#include "storage/vault.h"

namespace idlens::storage {
namespace {

/// More than a scan writes, with its indexes.
constexpr std::size_t kLargeProbeBytes = std::size_t{24} << 10;
constexpr std::chrono::seconds kLargeProbeInterval{1};

}  // namespace

Store::Store(const std::shared_ptr<const Vault>& vault)
    : master_key(vault->master_key), scans(vault), uploads(vault), keys(vault), usage(vault), vault_(vault) {}

std::optional<StoreError> Store::check_health() const {
  // Anyone may ask, as often as they like, so most answers rest on a small write.
  const auto now = std::chrono::steady_clock::now();
  const bool is_large = now - vault_->had_room_at->load() > kLargeProbeInterval;
  // Sealed, so that no database can compress it or find it unchanged.
  const std::string noise = Key::random().seal(std::string(is_large ? kLargeProbeBytes : 0, '\0'), "");
  return guarded([&] {
    vault_->write(sql::Commit::kQuick,
                  "INSERT INTO probe VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET noise = $2",
                  {is_large ? 1 : 0, sql::Blob{noise}});
    if (is_large) vault_->had_room_at->store(now);
  });
}

Result<Store> open_store(const StoreLocation& location, Clock clock) {
  return guarded([&]() -> Result<Store> {
    const std::shared_ptr<const Vault> vault = Vault::open(location, std::move(clock), IfMissing::kCreate);
    // From here on it may differ from its source, so no copy may overwrite it.
    vault->write(sql::Commit::kDurable, "UPDATE state SET is_unused_copy = 0 WHERE is_unused_copy <> 0", {});
    return Store(vault);
  });
}

}  // namespace idlens::storage
