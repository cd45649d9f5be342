// What a database must do to hold a store. It sees sealed bytes only, and never reads the clock.
#pragma once

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace idlens::storage {

struct Record {
  std::string id;
  std::string owner;
  std::chrono::sys_seconds expires_at;
  std::string sealed;
};

/// Any thread may call any method, and other processes may share the database. A change is durable when
/// its call returns. A fault of the database is a std::runtime_error, which ScanStore turns into a value.
class Backend {
 public:
  virtual ~Backend() = default;

  /// The store's proof of its key. A new store adopts `candidate`; any other is left unchanged.
  virtual std::string key_check(std::string_view candidate) = 0;

  virtual void insert(const Record& record) = 0;
  virtual std::optional<Record> find(std::string_view id) = 0;

  /// These leave no bytes of what they erase. `erase` says whether the record was there.
  virtual bool erase(std::string_view id) = 0;
  virtual int erase_expired(std::chrono::sys_seconds now, int at_most) = 0;

  /// Throws unless the database answers.
  virtual void ping() = 0;
};

}  // namespace idlens::storage
