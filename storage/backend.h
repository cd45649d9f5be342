// What a database must do to hold a store. It sees sealed bytes only, and never reads the clock.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "storage/store_error.h"

namespace idlens::storage {

/// Keyed digests by which a repeated request finds the scan that it made.
struct Replay {
  std::string key;  ///< Of the owner and the idempotency key. Empty when there was none.
  std::string request;
};

struct Record {
  std::string id;
  std::string owner;
  std::chrono::sys_seconds expires_at;
  std::string sealed;
  Replay replay{};
  std::int64_t position = 0;  ///< Given by the backend. A later record has a higher one.
};

struct UploadRecord {
  std::string id;
  std::string owner;
  std::chrono::sys_seconds expires_at;
  std::string sealed_note;
  bool has_file = false;
};

struct UploadLoad {
  std::int64_t count;
  std::int64_t bytes;
};

/// Scans by their status.
using Usage = std::map<std::string, std::int64_t>;

/// Any thread may call any method, and other processes may share the database. A change is durable when
/// its call returns. A fault of the database is a std::runtime_error, which guarded() turns into a value.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The store's proof of its key. A new store adopts `candidate`; any other is left unchanged.
  virtual std::string key_check(std::string_view candidate) = 0;

  /// False when another record has the same replay key.
  virtual bool insert(const Record& record) = 0;
  virtual std::optional<Record> find(std::string_view id) = 0;
  virtual std::optional<Record> find_by_replay_key(std::string_view key) = 0;
  /// Those that expire after `now` and lie before `position`, the latest first.
  virtual std::vector<Record> list(std::string_view owner, std::chrono::sys_seconds now,
                                   std::int64_t position, int at_most) = 0;

  virtual void insert_upload(const UploadRecord& upload) = 0;
  virtual std::optional<UploadRecord> find_upload(std::string_view id) = 0;
  /// False when the upload is gone or has its file already.
  virtual bool fill_upload(std::string_view id, std::string_view sealed_file) = 0;
  virtual std::optional<std::string> sealed_file(std::string_view id) = 0;
  virtual UploadLoad upload_load() = 0;

  /// These leave no bytes of what they erase. The first two say whether it was there. The last erases
  /// uploads too, but counts records alone.
  virtual bool erase(std::string_view id) = 0;
  virtual bool erase_upload(std::string_view id) = 0;
  virtual int erase_expired(std::chrono::sys_seconds now, int at_most) = 0;

  virtual void add_usage(std::string_view owner, std::chrono::sys_seconds period, std::string_view status,
                         std::int64_t scans) = 0;
  virtual Usage usage(std::string_view owner, std::chrono::sys_seconds period) = 0;

  /// Throws unless the database answers.
  virtual void ping() = 0;
};

/// Where a backend's exceptions become values.
template <typename Action>
std::invoke_result_t<Action> guarded(Action action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    return StoreError{StoreError::Code::kUnavailable, std::string("The store failed: ") + error.what() + "."};
  }
}

}  // namespace idlens::storage
