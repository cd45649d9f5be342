#include "storage/store.h"

#include "storage/vault.h"

namespace idlens::storage {
namespace {

/// More than a scan writes, with its indexes.
constexpr std::size_t kProbeBytes = std::size_t{24} << 10;

}  // namespace

Store::Store(const std::shared_ptr<const Vault>& vault)
    : master_key(vault->master_key), scans(vault), uploads(vault), keys(vault), usage(vault), vault_(vault) {}

std::optional<StoreError> Store::check_health() const {
  // Sealed, so that no database can compress it or find it unchanged.
  const std::string noise = Key::random().seal(std::string(kProbeBytes, '\0'), "");
  return guarded([&]() -> std::optional<StoreError> {
    vault_->write(sql::Commit::kQuick,
                  "INSERT INTO probe VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET noise = $1",
                  {sql::Blob{noise}});
    return std::nullopt;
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
