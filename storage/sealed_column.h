// What each seal is tied to, so that it cannot be moved, given away or made to live longer.
#pragma once

#include <string>
#include <string_view>

#include "storage/key.h"
#include "storage/sql.h"

namespace idlens::storage {

inline constexpr std::string_view kKeyCheckContext = "key_check";
inline constexpr std::string_view kDigestKeyContext = "digest_key";

struct RowIdentity {
  std::string_view id;
  std::chrono::sys_seconds time;
  std::string_view owner;

  /// From the first three columns.
  static RowIdentity of(const sql::Row& row) { return {row[0].bytes, row[1].time(), row[2].bytes}; }
};

/// A column that holds a seal in each row.
struct SealedColumn {
  std::string_view table;
  std::string_view id_column;
  std::string_view time_column;
  std::string_view name;
  std::string_view kind;
  std::string_view prefix{};  ///< The record's version, where it has one.

  [[nodiscard]] std::string seal(const Key& key, const RowIdentity& row, std::string_view plain) const {
    return prefix.empty() ? key.seal(plain, context(row))
                          : std::string(prefix) + key.seal(plain, context(row));
  }
  [[nodiscard]] std::optional<std::string> unseal(const Key& key, const RowIdentity& row,
                                                  std::string_view sealed) const {
    if (!sealed.starts_with(prefix)) return std::nullopt;
    return key.unseal(sealed.substr(prefix.size()), context(row));
  }
  /// Only the owner is free text, and it comes last, so no two rows have the same context.
  [[nodiscard]] std::string context(const RowIdentity& row) const {
    return std::string(kind) + '\n' + std::string(row.id) + '\n' + std::to_string(sql::unix_time(row.time)) +
           '\n' + std::string(row.owner);
  }
};

inline constexpr SealedColumn kSealedScan{"scans", "id", "expires_at", "sealed", "scan/1", "\x01"};
inline constexpr SealedColumn kSealedNote{"uploads", "id", "expires_at", "sealed_note", "note/1"};
inline constexpr SealedColumn kSealedFile{"uploads", "id", "expires_at", "sealed_file", "upload/1"};
inline constexpr SealedColumn kSealedApiKey{"api_keys", "digest", "created_at", "sealed", "api_key/1"};

}  // namespace idlens::storage
