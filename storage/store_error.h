#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <variant>

namespace idlens::storage {

struct StoreError {
  enum class Code : std::uint8_t {
    kNotFound,     ///< Unknown, expired or someone else's: deliberately not told apart.
    kConflict,     ///< It was done already, or must be done first.
    kInvalid,      ///< A cursor, a name or a URL is malformed.
    kFull,         ///< Too many uploads are waiting.
    kOverQuota,    ///< The owner has had all of this month's scans.
    kUploadGone,   ///< Another scan has used the upload, or it was swept.
    kCorrupt,      ///< The record is there but fails its seal.
    kBadKey,       ///< The key file is missing, malformed, exposed, not this store's, or rotated away.
    kNewerFormat,  ///< Written by a later version of idlens.
    kUnavailable,  ///< The disk or the database failed.
  };
  Code code;
  std::string message;  ///< Names the cause for a person. Holds no document data and no scan id.
};

template <typename Value>
using Result = std::variant<Value, StoreError>;

/// Thrown inside storage/ alone, so that a refusal rolls its transaction back.
class Refusal : public std::runtime_error {
 public:
  Refusal(StoreError::Code code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] StoreError error() const { return {code_, what()}; }

 private:
  StoreError::Code code_;
};

/// Where exceptions become values. An action that returns nothing gives its error, if it has one.
template <typename Action, typename Value = std::invoke_result_t<Action>>
std::conditional_t<std::is_void_v<Value>, std::optional<StoreError>, Value> guarded(Action action) {
  try {
    if constexpr (std::is_void_v<Value>) {
      action();
      return std::nullopt;
    } else {
      return action();
    }
  } catch (const Refusal& refusal) {
    return refusal.error();
  } catch (const std::runtime_error& error) {
    return StoreError{StoreError::Code::kUnavailable, std::string("The store failed: ") + error.what() + "."};
  }
}

}  // namespace idlens::storage
