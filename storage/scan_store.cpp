#include "storage/scan_store.h"

#include <limits>

#include "storage/expiry.h"

namespace idlens::storage {
namespace {

using Code = StoreError::Code;

/// The columns of select(), after the three of RowIdentity.
enum Column : std::uint8_t { kSealed = 3, kPosition, kReplayRequest, kExpiredUntil };

std::string select(const char* condition) {
  return std::string(
             "SELECT id, expires_at, owner, sealed, rowid, replay_request, (SELECT expired_until FROM state) "
             "FROM scans WHERE ") +
         condition;
}

Refusal not_found() {
  return {Code::kNotFound, "No scan has this id: it is unknown, has expired or was deleted."};
}

bool has_expired(const Vault& vault, const sql::Row& row) {
  const std::chrono::sys_seconds expires_at = RowIdentity::of(row).time;
  if (expires_at <= row[kExpiredUntil].time()) return true;
  if (expires_at > vault.clock()) return false;
  mark_expired(vault, expires_at);
  return true;
}

std::optional<sql::Row> find_live(const Vault& vault, std::string_view id, std::string_view owner) {
  if (!may_be_an_id(id)) return std::nullopt;
  sql::Rows rows = vault.read(select("id = $1"), {id});
  if (rows.empty() || RowIdentity::of(rows[0]).owner != owner || has_expired(vault, rows[0])) {
    return std::nullopt;
  }
  return std::move(rows[0]);
}

Result<StoredScan> unseal(const Vault& vault, const sql::Row& row) {
  const RowIdentity identity = RowIdentity::of(row);
  std::optional<std::string> content = vault.unseal(kSealedScan, identity, row[kSealed].bytes);
  if (content) return StoredScan{std::move(*content), identity.time};
  return StoreError{Code::kCorrupt,
                    "The stored scan is damaged or was altered. Delete it and scan the document again."};
}

// A position counts everyone's scans, so a cursor hides it, and its number of digits too.
constexpr std::size_t kPositionDigits = 19;

std::string cursor_context(std::string_view owner) { return "cursor/1\n" + std::string(owner); }

std::string cursor_at(const Vault& vault, std::string_view owner, std::int64_t position) {
  std::string digits = std::to_string(position);
  digits.resize(kPositionDigits, ' ');
  return hex_of(vault.record_key.seal(digits, cursor_context(owner)));
}

std::int64_t position_of(const Vault& vault, std::string_view owner, std::string_view cursor) {
  if (cursor.empty()) return std::numeric_limits<std::int64_t>::max();
  const auto digits = vault.record_key.unseal(bytes_of_hex(cursor).value_or(""), cursor_context(owner));
  if (!digits) throw Refusal(Code::kInvalid, "cursor is not a next_cursor that this server gave.");
  return std::stoll(*digits);
}

}  // namespace

std::optional<StoreError> ScanStore::put(std::string_view id, std::string_view owner,
                                         std::chrono::sys_seconds expires_at, std::string_view content,
                                         const Charge& charge, const Replay& replay) const {
  const std::string sealed = kSealedScan.seal(vault_->record_key, {id, expires_at, owner}, content);
  return guarded([&] {
    clear_mark_before(*vault_, expires_at);
    write_and_charge(*vault_, owner, charge, [&](sql::Session& session) {
      const sql::Rows inserted = session.run(
          "INSERT INTO scans (id, owner, expires_at, sealed, replay_key, replay_request) "
          "VALUES ($1, $2, $3, $4, nullif($5, ''), nullif($6, '')) "
          "ON CONFLICT (replay_key) WHERE replay_key IS NOT NULL DO NOTHING RETURNING 1",
          {id, owner, sql::unix_time(expires_at), sql::Blob{sealed}, replay.key, replay.request});
      if (inserted.empty())
        throw Refusal(Code::kConflict, "Another call has just used this idempotency key.");
    });
  });
}

Result<StoredScan> ScanStore::get(std::string_view id, std::string_view owner) const {
  return guarded([&]() -> Result<StoredScan> {
    const std::optional<sql::Row> row = find_live(*vault_, id, owner);
    if (!row) return not_found().error();
    return unseal(*vault_, *row);
  });
}

Result<StoredScan> ScanStore::get_replay(const Replay& replay, std::string_view owner) const {
  return guarded([&]() -> Result<StoredScan> {
    const sql::Rows rows = vault_->read(select("replay_key = $1"), {replay.key});
    if (rows.empty() || RowIdentity::of(rows[0]).owner != owner) return not_found().error();
    if (has_expired(*vault_, rows[0])) {
      vault_->erase("scans", RowIdentity::of(rows[0]).id);  // It would hold the key until the next sweep.
      return not_found().error();
    }
    if (rows[0][kReplayRequest].bytes == replay.request) return unseal(*vault_, rows[0]);
    return StoreError{Code::kConflict, "This idempotency key was used with another image or other options."};
  });
}

Result<ScanPage> ScanStore::list(std::string_view owner, std::string_view cursor, int at_most) const {
  return guarded([&]() -> Result<ScanPage> {
    std::int64_t position = position_of(*vault_, owner, cursor);
    mark_expired(*vault_, vault_->clock());
    ScanPage page;
    for (;;) {
      // One more than is wanted tells whether there is another page.
      const std::int64_t wanted = at_most - std::ssize(page.scans) + 1;
      const sql::Rows rows =
          vault_->read(select("owner = $1 AND rowid < $2 AND expires_at > (SELECT expired_until FROM state) "
                              "ORDER BY rowid DESC LIMIT $3"),
                       {owner, position, wanted});
      for (const sql::Row& row : rows) {
        Result<StoredScan> found = unseal(*vault_, row);
        if (auto* scan = std::get_if<StoredScan>(&found)) {
          if (std::ssize(page.scans) == at_most) {
            page.next_cursor = cursor_at(*vault_, owner, position);
            return page;
          }
          page.scans.push_back(std::move(*scan));
        }
        position = row[kPosition].integer;
      }
      if (std::ssize(rows) < wanted) return page;
    }
  });
}

std::optional<StoreError> ScanStore::erase(std::string_view id, std::string_view owner) const {
  return guarded([&] {
    if (!find_live(*vault_, id, owner) || !vault_->erase("scans", id)) throw not_found();
  });
}

Result<int> ScanStore::sweep(const std::stop_token& stop) const {
  return guarded([&]() -> Result<int> { return erase_expired(*vault_, stop); });
}

std::string ScanStore::digest(std::string_view text) const { return vault_->digest_key.digest(text); }

}  // namespace idlens::storage
