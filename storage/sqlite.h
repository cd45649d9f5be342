// Ownership and error checks for SQLite's C interface. Every fault is a std::runtime_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace idlens::storage::sqlite {

struct Blob {
  std::string_view bytes;
};

/// Borrowed: text and blobs must outlive the query.
using Parameters = std::initializer_list<std::variant<std::int64_t, std::string_view, Blob>>;

/// One thread at a time.
class Connection {
 public:
  explicit Connection(const std::filesystem::path& file);

  /// Runs statements that take no parameters, and drops their rows.
  void run_script(const char* sql);
  /// Runs one INSERT, UPDATE or DELETE, and says how many rows it changed.
  int change(const char* sql, Parameters parameters);
  /// Whether closing moves the log into the main file, as it does by default.
  void set_checkpoint_on_close(bool enabled);

 private:
  friend class Query;
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;
  using Statements = std::multimap<std::string, Statement, std::less<>>;

  /// Compiles it only if no earlier query has left one.
  Statements::node_type take_statement(const char* sql);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  Statements idle_statements_;  // After the handle, so that they go before it.
};

/// Runs a statement as far as its first row, if it has one.
class Query {
 public:
  Query(Connection& connection, const char* sql, Parameters parameters = {});
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query();

  [[nodiscard]] bool has_row() const { return has_row_; }
  void next();
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] std::string bytes(int column) const;

 private:
  [[nodiscard]] sqlite3_stmt* statement() const { return statement_.mapped().get(); }

  Connection& connection_;
  Connection::Statements::node_type statement_;
  bool has_row_ = false;
};

}  // namespace idlens::storage::sqlite
