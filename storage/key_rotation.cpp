#include "storage/key_rotation.h"

#include <sys/file.h>

#include <cerrno>

#include "storage/key_file.h"
#include "storage/private_files.h"
#include "storage/vault.h"

namespace idlens::storage {
namespace {

namespace fs = std::filesystem;

void reseal(sql::Session& session, const SealedColumn& column, const Key& old_key, const Key& new_key,
            Rotation& rotation) {
  const std::string table(column.table);
  const std::string id(column.id_column);
  const std::string name(column.name);
  const std::string select = "SELECT " + id + ", " + std::string(column.time_column) + ", owner, " + name +
                             " FROM " + table + " WHERE " + id + " > $1 ORDER BY " + id + " LIMIT 1";
  const std::string update = "UPDATE " + table + " SET " + name + " = $1 WHERE " + id + " = $2";
  // A row at a time, since an upload may be large.
  for (sql::Rows rows = session.run(select, {""}); !rows.empty();
       rows = session.run(select, {rows[0][0].bytes})) {
    const RowIdentity identity = RowIdentity::of(rows[0]);
    const sql::Cell& sealed = rows[0][3];
    if (const std::optional<std::string> plain = column.unseal(old_key, identity, sealed.bytes)) {
      session.run(update, {sql::Blob{column.seal(new_key, identity, *plain)}, identity.id});
      ++rotation.resealed;
    } else if (!sealed.is_null()) {
      ++rotation.damaged;
    }
  }
}

Rotation reseal_all(const Vault& vault, const Key& new_master_key) {
  const Key new_key = new_master_key.derive(KeyPurpose::kRecords);
  Rotation rotation;
  vault.write(sql::Commit::kAlone, [&](sql::Session& session) {
    for (const SealedColumn& column : {kSealedScan, kSealedNote, kSealedFile, kSealedApiKey}) {
      reseal(session, column, vault.record_key, new_key, rotation);
    }
    session.run("UPDATE state SET sealed_digest_key = $1",
                {sql::Blob{new_key.seal(vault.digest_key.to_hex(), kDigestKeyContext)}});
    session.run("UPDATE key_check SET sealed = $1", {sql::Blob{new_key.seal("", kKeyCheckContext)}});
  });
  return rotation;
}

}  // namespace

Result<Rotation> rotate_key(const StoreLocation& location) {
  return guarded([&]() -> Result<Rotation> {
    const Key old_key = load_master_key(location.key_file, IfMissing::kRefuse);
    const fs::path key_file = fs::canonical(location.key_file);
    const FileDescriptor folder = open_private_folder(key_file.parent_path());
    if (::flock(folder.get(), LOCK_EX | LOCK_NB) != 0) {
      return StoreError{StoreError::Code::kConflict, "Another rotation is under way."};
    }
    const std::shared_ptr<const Vault> vault = Vault::open(location, system_now, IfMissing::kRefuse);
    // On disk before anything is sealed with it. Vault::open() tries it too.
    const Key new_key = load_master_key(next_key_file(key_file), IfMissing::kCreate);
    Rotation rotation = new_key.to_hex() == vault->master_key.to_hex() ? Rotation{.was_under_way = true}
                                                                       : reseal_all(*vault, new_key);
    rotation.old_key_file = key_file.string() + ".old-" + old_key.digest("name").substr(0, 8);
    create_private_file(rotation.old_key_file, old_key.to_hex() + "\n");
    fs::rename(next_key_file(key_file), key_file);
    if (::fsync(folder.get()) != 0)
      throw std::system_error(errno, std::generic_category(), key_file.string());
    vault->database->wipe();
    return rotation;
  });
}

}  // namespace idlens::storage
