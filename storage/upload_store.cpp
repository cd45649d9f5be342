#include "storage/upload_store.h"

#include "storage/seal_context.h"

namespace idlens::storage {
namespace {

constexpr std::string_view kNote = "note/1";
constexpr std::string_view kFile = "upload/1";

StoreError not_found() {
  return {StoreError::Code::kNotFound, "No upload has this id: it is unknown, has expired or was used."};
}

StoreError full() { return {StoreError::Code::kFull, "The server is busy: too many uploads are waiting."}; }

StoreError corrupt() { return {StoreError::Code::kCorrupt, "The upload is damaged or was altered."}; }

}  // namespace

std::optional<UploadRecord> UploadStore::find_live(std::string_view id, std::string_view owner) {
  std::optional<UploadRecord> record = backend_->find_upload(id);
  if (record && (record->owner != owner || record->expires_at <= clock_())) record.reset();
  return record;
}

Result<Upload> UploadStore::create(std::string_view owner, std::string_view note) {
  return guarded([&]() -> Result<Upload> {
    if (backend_->upload_load().count >= kMaxUploadLoad.count) return full();
    UploadRecord record{random_id(), std::string(owner), clock_() + kUploadLifetime, {}};
    record.sealed_note = key_.seal(note, seal_context(kNote, record));
    backend_->insert_upload(record);
    return Upload{record.id, record.expires_at, std::string(note), false};
  });
}

Result<Upload> UploadStore::find(std::string_view id, std::string_view owner) {
  return guarded([&]() -> Result<Upload> {
    const std::optional<UploadRecord> record = find_live(id, owner);
    if (!record) return not_found();
    const std::optional<std::string> note = key_.unseal(record->sealed_note, seal_context(kNote, *record));
    if (!note) return corrupt();
    return Upload{record->id, record->expires_at, *note, record->has_file};
  });
}

std::optional<StoreError> UploadStore::fill(std::string_view id, std::string_view owner,
                                            std::string_view file) {
  return guarded([&]() -> std::optional<StoreError> {
    const std::optional<UploadRecord> record = find_live(id, owner);
    if (!record) return not_found();
    if (backend_->upload_load().bytes + std::ssize(file) > kMaxUploadLoad.bytes) return full();
    if (backend_->fill_upload(id, key_.seal(file, seal_context(kFile, *record)))) return std::nullopt;
    return StoreError{StoreError::Code::kConflict, "This upload has its file already, and takes no other."};
  });
}

Result<std::string> UploadStore::read(std::string_view id, std::string_view owner) {
  return guarded([&]() -> Result<std::string> {
    const std::optional<UploadRecord> record = find_live(id, owner);
    if (!record) return not_found();
    const std::optional<std::string> sealed = backend_->sealed_file(id);
    if (!sealed) {
      return StoreError{StoreError::Code::kConflict, "This upload has no file yet."};
    }
    std::optional<std::string> file = key_.unseal(*sealed, seal_context(kFile, *record));
    if (!file) return corrupt();
    return std::move(*file);
  });
}

std::optional<StoreError> UploadStore::erase(std::string_view id, std::string_view owner) {
  return guarded([&]() -> std::optional<StoreError> {
    if (find_live(id, owner) && backend_->erase_upload(id)) return std::nullopt;
    return not_found();
  });
}

}  // namespace idlens::storage
