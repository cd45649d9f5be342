// Ownership and error checks for SQLite's C interface. Every fault is a std::runtime_error.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "storage/sql.h"

struct sqlite3;
struct sqlite3_stmt;

namespace idlens::storage::sqlite {

/// One thread at a time.
class Connection {
 public:
  explicit Connection(const std::filesystem::path& file);

  /// Runs statements that take no parameters, and drops their rows.
  void run_script(const char* script);
  /// Compiles each statement once. A real number is cut to an integer.
  sql::Rows run(const std::string& statement, const sql::Parameters& parameters = {});
  /// Ends the open transaction, if a fault has not ended it already.
  void roll_back();
  /// Whether closing moves the log into the main file, as it does by default.
  void set_checkpoint_on_close(bool enabled);
  /// Whether the file has been deleted or replaced since it was opened.
  bool has_moved();

 private:
  using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  sqlite3_stmt* compiled(const std::string& statement);

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::map<std::string, Statement> statements_;  // After the handle, so that they go before it.
};

}  // namespace idlens::storage::sqlite
