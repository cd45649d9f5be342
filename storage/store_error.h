#pragma once

#include <cstdint>
#include <string>
#include <variant>

namespace idlens::storage {

struct StoreError {
  enum class Code : std::uint8_t {
    kNotFound,     ///< Unknown, expired or someone else's: deliberately not told apart.
    kConflict,     ///< It was done already, or must be done first.
    kFull,         ///< Too many uploads are waiting.
    kCorrupt,      ///< The record is there but fails its seal.
    kBadKey,       ///< The key file is missing, malformed, exposed, or not this store's.
    kNewerFormat,  ///< Written by a later version of idlens.
    kUnavailable,  ///< The disk or the database failed.
  };
  Code code;
  std::string message;  ///< Names the cause for a person. Holds no document data and no scan id.
};

template <typename Value>
using Result = std::variant<Value, StoreError>;

}  // namespace idlens::storage
