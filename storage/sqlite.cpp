#include "storage/sqlite.h"

#include <sqlite3.h>

#include <algorithm>
#include <stdexcept>

namespace idlens::storage::sqlite {
namespace {

using sql::Cell;

constexpr int kBusyTimeoutMs = 2000;

void check(int status) {
  // The fixed text of the code, since the connection's own message can quote what a file holds.
  if (status != SQLITE_OK) throw std::runtime_error(sqlite3_errstr(status));
}

struct Binder {
  sqlite3_stmt* statement;
  int index;

  int operator()(std::monostate /*null*/) const { return sqlite3_bind_null(statement, index); }
  int operator()(std::int64_t number) const { return sqlite3_bind_int64(statement, index, number); }
  // SQLite would take the null pointer of an empty view for NULL.
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(), SQLITE_STATIC,
                               SQLITE_UTF8);
  }
  int operator()(sql::Blob blob) const {
    return sqlite3_bind_blob64(statement, index, blob.bytes.empty() ? "" : blob.bytes.data(),
                               blob.bytes.size(), SQLITE_STATIC);
  }
};

Cell cell_of(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type != SQLITE_TEXT && type != SQLITE_BLOB) {
    return {Cell::Type::kInteger, sqlite3_column_int64(statement, column)};
  }
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement, column));
  return {type == SQLITE_TEXT ? Cell::Type::kText : Cell::Type::kBlob, 0,
          std::string(data, data + sqlite3_column_bytes(statement, column))};
}

void release(sqlite3_stmt* statement) {
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
}

}  // namespace

Connection::Connection(const std::filesystem::path& file) : handle_(nullptr, sqlite3_close) {
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(file.c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(handle);
  check(status);
  check(sqlite3_busy_timeout(handle, kBusyTimeoutMs));
}

void Connection::run_script(const char* script) {
  check(sqlite3_exec(handle_.get(), script, nullptr, nullptr, nullptr));
}

sqlite3_stmt* Connection::compiled(const std::string& statement) {
  auto found = statements_.find(statement);
  if (found == statements_.end()) {
    // To SQLite $2 is a name, numbered by where it first appears, and ?2 is the second parameter.
    std::string text = statement;
    std::ranges::replace(text, '$', '?');
    sqlite3_stmt* made = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), text.c_str(), -1, &made, nullptr));
    found = statements_.emplace(statement, Statement(made, sqlite3_finalize)).first;
  }
  return found->second.get();
}

sql::Rows Connection::run(const std::string& statement, const sql::Parameters& parameters) {
  const std::unique_ptr<sqlite3_stmt, void (*)(sqlite3_stmt*)> running(compiled(statement), release);
  int index = 0;
  for (const auto& parameter : parameters) check(std::visit(Binder{running.get(), ++index}, parameter));
  sql::Rows rows;
  for (;;) {
    const int status = sqlite3_step(running.get());
    if (status == SQLITE_DONE) return rows;
    if (status != SQLITE_ROW) check(status);
    sql::Row& row = rows.emplace_back(sqlite3_column_count(running.get()));
    for (int column = 0; column < std::ssize(row); ++column) row[column] = cell_of(running.get(), column);
  }
}

void Connection::roll_back() {
  if (sqlite3_get_autocommit(handle_.get()) == 0) run_script("ROLLBACK");
}

void Connection::set_checkpoint_on_close(bool enabled) {
  check(sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, enabled ? 0 : 1, nullptr));
}

bool Connection::has_moved() {
  int moved = 0;
  check(sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved));
  return moved != 0;
}

}  // namespace idlens::storage::sqlite
