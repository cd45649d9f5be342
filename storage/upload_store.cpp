#include "storage/upload_store.h"

#include "storage/vault.h"

namespace idlens::storage {
namespace {

using Code = StoreError::Code;
using sql::Commit;

/// The columns of live_row(), after the three of RowIdentity.
enum Column : std::uint8_t { kNote = 3, kFileBytes };

Refusal not_found() {
  return {Code::kNotFound, "No upload has this id: it is unknown, has expired or was used."};
}

sql::Row live_row(const Vault& vault, std::string_view id, std::optional<std::string_view> owner) {
  if (!may_be_an_id(id)) throw not_found();
  sql::Rows rows = vault.read(
      "SELECT id, expires_at, owner, sealed_note, length(sealed_file) FROM uploads WHERE id = $1", {id});
  if (rows.empty() || (owner && RowIdentity::of(rows[0]).owner != *owner)) throw not_found();
  if (RowIdentity::of(rows[0]).time > vault.clock()) return std::move(rows[0]);
  vault.erase("uploads", id);  // Or a clock that goes back would revive it.
  throw not_found();
}

std::string unseal(const Vault& vault, const SealedColumn& column, const sql::Row& row,
                   std::string_view sealed) {
  std::optional<std::string> plain = vault.unseal(column, RowIdentity::of(row), sealed);
  if (!plain) throw Refusal(Code::kCorrupt, "The upload is damaged or was altered.");
  return std::move(*plain);
}

void refuse_unless_room(sql::Session& session, std::string_view owner, UploadLoad more) {
  session.lock("uploads");
  const sql::Row load = session.run(
      "SELECT count(*) FILTER (WHERE owner = $1), sum(length(sealed_file)) FILTER (WHERE owner = $1), "
      "count(*), sum(length(sealed_file)) FROM uploads",
      {owner})[0];
  const auto exceeds = [&](int column, UploadLoad limit) {
    return load[column].integer + more.count > limit.count ||
           (more.bytes > 0 && load[column + 1].integer + more.bytes > limit.bytes);
  };
  if (exceeds(0, kMaxUploadsOfOwner)) {
    throw Refusal(Code::kFull, "Too many of your uploads are waiting: scan them, or let them expire.");
  }
  if (exceeds(2, kMaxUploadsInAll))
    throw Refusal(Code::kFull, "The server is busy: too many uploads are waiting.");
}

}  // namespace

Result<Upload> UploadStore::create(std::string_view owner, std::string_view note) const {
  return guarded([&]() -> Result<Upload> {
    Upload upload{random_id(), std::string(owner), vault_->clock() + kUploadLifetime, std::string(note),
                  false};
    const std::string sealed =
        kSealedNote.seal(vault_->record_key, {upload.id, upload.expires_at, owner}, note);
    // There is nothing to lose yet, and the commit of the file makes this one durable too.
    vault_->write(Commit::kQuick, [&](sql::Session& session) {
      refuse_unless_room(session, owner, {.count = 1, .bytes = 0});
      session.run("INSERT INTO uploads (id, owner, expires_at, sealed_note) VALUES ($1, $2, $3, $4)",
                  {upload.id, owner, sql::unix_time(upload.expires_at), sql::Blob{sealed}});
    });
    return upload;
  });
}

Result<Upload> UploadStore::find(std::string_view id, std::optional<std::string_view> owner) const {
  return guarded([&]() -> Result<Upload> {
    const sql::Row row = live_row(*vault_, id, owner);
    const RowIdentity identity = RowIdentity::of(row);
    return Upload{std::string(id), std::string(identity.owner), identity.time,
                  unseal(*vault_, kSealedNote, row, row[kNote].bytes), !row[kFileBytes].is_null()};
  });
}

std::optional<StoreError> UploadStore::fill(std::string_view id, std::string_view owner,
                                            std::string_view file) const {
  return guarded([&] {
    const sql::Row row = live_row(*vault_, id, owner);
    const std::string sealed = kSealedFile.seal(vault_->record_key, RowIdentity::of(row), file);
    sql::Rows filled;
    vault_->write(Commit::kDurable, [&](sql::Session& session) {
      refuse_unless_room(session, owner, {.count = 0, .bytes = std::ssize(file)});
      filled =
          session.run("UPDATE uploads SET sealed_file = $1 WHERE id = $2 AND sealed_file IS NULL RETURNING 1",
                      {sql::Blob{sealed}, id});
    });
    if (filled.empty())
      throw Refusal(Code::kConflict, "This upload has its file already, and takes no other.");
  });
}

Result<std::string> UploadStore::read(std::string_view id, std::string_view owner) const {
  return guarded([&]() -> Result<std::string> {
    const sql::Row row = live_row(*vault_, id, owner);
    const sql::Rows file = vault_->read("SELECT sealed_file FROM uploads WHERE id = $1", {id});
    if (file.empty()) throw not_found();
    if (file[0][0].is_null()) return StoreError{Code::kConflict, "This upload has no file yet."};
    return unseal(*vault_, kSealedFile, row, file[0][0].bytes);
  });
}

std::optional<StoreError> UploadStore::erase(std::string_view id, std::string_view owner) const {
  return guarded([&] {
    live_row(*vault_, id, owner);
    if (!vault_->erase("uploads", id)) throw not_found();
  });
}

}  // namespace idlens::storage
