#include "server/service/uploads.h"

#include <openssl/crypto.h>

#include "ocr/image_error.h"
#include "server/scan/image_file.h"
#include "server/service/store_failure.h"

namespace idlens::server {
namespace {

constexpr FailureCodes kCodes{Failure::Code::kUploadGone, Failure::Code::kUploadConflict};

}  // namespace

Outcome<storage::Upload> Uploads::create(const Caller& caller, std::string_view note) {
  return outcome_of(store_.uploads.create(caller.owner, note), kCodes);
}

Outcome<storage::Upload> Uploads::find(const Caller& caller, std::string_view id) {
  return outcome_of(store_.uploads.find(id, caller.owner), kCodes);
}

std::optional<Failure> Uploads::fill(const Caller& caller, std::string_view id, std::string_view file) {
  if (file.empty())
    return Failure{Failure::Code::kInvalidRequest, "The body is empty: send the file's bytes."};
  if (file.size() > ocr::kMaxImageBytes) return file_too_large();
  return failure_from(store_.uploads.fill(id, caller.owner, file), kCodes);
}

Outcome<std::string> Uploads::read(const Caller& caller, std::string_view id) {
  return outcome_of(store_.uploads.read(id, caller.owner), kCodes);
}

std::optional<Failure> Uploads::erase(const Caller& caller, std::string_view id) {
  return failure_from(store_.uploads.erase(id, caller.owner), kCodes);
}

std::string Uploads::ticket(std::string_view id) const {
  constexpr std::size_t kDigits = 32;
  return std::string(id) + '.' + store_.scans.digest("upload ticket\n" + std::string(id)).substr(0, kDigits);
}

std::optional<Caller> Uploads::maker_of(std::string_view given) const {
  const std::string ours = ticket(id_in(given));
  if (given.size() != ours.size() || CRYPTO_memcmp(given.data(), ours.data(), ours.size()) != 0)
    return std::nullopt;
  const storage::Result<storage::Upload> found = store_.uploads.find(id_in(given), std::nullopt);
  const auto* upload = std::get_if<storage::Upload>(&found);
  // With no owner, the holder hears that the upload is gone rather than that a credential is missing.
  return Caller{.owner = upload != nullptr ? upload->owner : "", .name = "upload ticket"};
}

}  // namespace idlens::server
