// What the store's errors mean to a caller.
#pragma once

#include <optional>

#include "server/failure.h"
#include "storage/store_error.h"

namespace idlens::server {

/// The codes of the store's expected errors, for one kind of thing.
struct FailureCodes {
  Failure::Code not_found = Failure::Code::kNotFound;
  Failure::Code conflict = Failure::Code::kIdempotencyConflict;
};

/// A fault of the store is also logged and counted.
Failure failure_from(const storage::StoreError& error, FailureCodes codes = {});

inline std::optional<Failure> failure_from(const std::optional<storage::StoreError>& error,
                                           FailureCodes codes = {}) {
  return error ? std::optional(failure_from(*error, codes)) : std::nullopt;
}

template <typename Value>
Outcome<Value> outcome_of(storage::Result<Value> result, FailureCodes codes = {}) {
  if (const auto* error = std::get_if<storage::StoreError>(&result)) return failure_from(*error, codes);
  return std::get<Value>(std::move(result));
}

}  // namespace idlens::server
