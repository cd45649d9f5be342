// What a database must do to hold a store. Statements are written once, in the SQL that SQLite and PostgreSQL
// share, with parameters $1, $2 and so on. Every fault is a std::runtime_error that quotes no data.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace idlens::storage::sql {

/// How long a call waits for a connection, a lock or an answer.
inline constexpr std::chrono::seconds kPatience{5};

struct Blob {
  std::string_view bytes;
};

/// Borrowed: text and blobs must outlive the statement.
using Parameter = std::variant<std::monostate, std::int64_t, std::string_view, Blob>;
using Parameters = std::vector<Parameter>;

inline Parameter or_null(const std::optional<std::int64_t>& number) {
  return number ? Parameter(*number) : Parameter();
}

inline std::int64_t unix_time(std::chrono::sys_seconds time) { return time.time_since_epoch().count(); }

/// Null reads as 0 and as no bytes.
struct Cell {
  enum class Type : std::uint8_t { kNull, kInteger, kText, kBlob };
  Type type = Type::kNull;
  std::int64_t integer = 0;
  std::string bytes{};

  [[nodiscard]] bool is_null() const { return type == Type::kNull; }
  [[nodiscard]] std::chrono::sys_seconds time() const {
    return std::chrono::sys_seconds(std::chrono::seconds(integer));
  }
  [[nodiscard]] Parameter as_parameter() const {
    if (type == Type::kInteger) return integer;
    if (type == Type::kText) return bytes;
    return type == Type::kBlob ? Parameter(Blob{bytes}) : Parameter();
  }
};
using Row = std::vector<Cell>;
using Rows = std::vector<Row>;

/// One thread at a time.
class Session {
 public:
  virtual ~Session() = default;

  virtual Rows run(const std::string& statement, const Parameters& parameters) = 0;
  /// Until this transaction ends, any other that asks for the same name waits.
  virtual void lock(std::string_view name) = 0;

  /// 0 for an empty database.
  virtual std::int64_t schema_version() = 0;
  /// Brings the tables from that version to kSchemaVersion.
  virtual void upgrade_schema(std::int64_t from) = 0;
};

inline constexpr std::int64_t kSchemaVersion = 2;

enum class Commit : std::uint8_t {
  kQuick,    ///< Outlives a crash of the process, but a power cut may undo it.
  kDurable,  ///< On disk when the call returns.
  kAlone,    ///< Durable, with no other writer meanwhile, and may take as long as it needs.
};

/// Any thread may call any method, and other processes may share the database.
class Database {
 public:
  virtual ~Database() = default;

  /// Waits for no writer.
  virtual Rows read(const std::string& statement, const Parameters& parameters) = 0;
  /// One transaction, which an exception rolls back.
  virtual void write(Commit commit, const std::function<void(Session&)>& changes) = 0;
  /// Removes the bytes of deleted rows from the disk, as far as the database can.
  virtual void wipe() = 0;
};

}  // namespace idlens::storage::sql
