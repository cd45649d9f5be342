// An expected failure, in the one form that every interface reports.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace idlens::server {

struct Failure {
  enum class Code : std::uint8_t {
    kInvalidRequest,
    kValidationFailed,
    kUnauthorized,
    kInsufficientScope,
    kForbidden,
    kFileUnavailable,
    kDownloadFailed,
    kTooLarge,
    kUnsupportedFormat,
    kDamagedImage,
    kNotFound,
    kIdempotencyConflict,
    kUploadConflict,
    kUploadGone,
    kCancelled,
    kRateLimited,
    kOverQuota,
    kUnavailable,
    kStoreFault,
    kInternalFault,
  };
  Code code;
  std::string message;                  ///< Names the cause for a person. Holds no document data.
  std::chrono::seconds retry_after{1};  ///< Of a failure that passes with time.
};

template <typename Value>
using Outcome = std::variant<Value, Failure>;

struct FailureKind {
  std::string_view name;
  int http_status;
  std::string_view next_step;

  [[nodiscard]] constexpr bool passes_with_time() const { return http_status == 429 || http_status == 503; }
};

/// In the order of Failure::Code.
inline constexpr auto kFailureKinds = std::to_array<FailureKind>({
    {"invalid_request", 400, "Correct the arguments and call again."},
    {"validation_failed", 422, "Correct the body or the query and call again."},
    {"unauthorized", 401, "Send a valid API key or access token, as Authorization: Bearer."},
    {"insufficient_scope", 403, "Ask the issuer for a token with the scope that is named."},
    {"forbidden", 403, "Call the server at its own address, or ask its operator for a key."},
    {"file_unavailable", 400, "Check the path, or send the file through create_upload."},
    {"download_failed", 400, "Check the URL, or fetch the file yourself and send it through create_upload."},
    {"payload_too_large", 413, "Send a smaller file: one page, 1,500 to 4,000 pixels wide, is enough."},
    {"unsupported_media_type", 415, "Convert the file to JPEG or PNG and send that."},
    {"damaged_image", 422, "Ask the user for the file again, or for a new photo."},
    {"not_found", 404, "Check the id, or scan the document again."},
    {"idempotency_conflict", 409, "Use a new key for a new image or new options."},
    {"upload_conflict", 409, "Send one file to each upload_url, then scan its upload_id."},
    {"upload_not_found", 404, "Call create_upload, and send the file again."},
    {"cancelled", 400, "Call again if the result is still needed."},
    {"rate_limited", 429, "Wait that long and call again."},
    {"quota_exceeded", 429, "Wait for the next month, or ask the server's operator for more."},
    {"service_unavailable", 503, "Wait a second and call again."},
    {"store_fault", 500, "Tell the server's operator."},
    {"internal_error", 500, "Try another photo, and tell the server's operator."},
});
static_assert(kFailureKinds.size() == static_cast<std::size_t>(Failure::Code::kInternalFault) + 1);

constexpr const FailureKind& kind_of(Failure::Code code) {
  return kFailureKinds[static_cast<std::size_t>(code)];
}

constexpr std::string_view code_name(Failure::Code code) { return kind_of(code).name; }

}  // namespace idlens::server
