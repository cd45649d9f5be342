#include "storage/sqlite.h"

#include <sqlite3.h>

#include <stdexcept>

namespace idlens::storage::sqlite {
namespace {

constexpr int kBusyTimeoutMs = 2000;

void check(int status) {
  // The fixed text of the code, since the connection's own message can quote what a file holds.
  if (status != SQLITE_OK) throw std::runtime_error(sqlite3_errstr(status));
}

struct Binder {
  sqlite3_stmt* statement;
  int index;

  int operator()(std::int64_t number) const { return sqlite3_bind_int64(statement, index, number); }
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  int operator()(Blob blob) const {
    return sqlite3_bind_blob64(statement, index, blob.bytes.data(), blob.bytes.size(), SQLITE_STATIC);
  }
};

}  // namespace

Connection::Connection(const std::filesystem::path& file) : handle_(nullptr, sqlite3_close) {
  sqlite3* handle = nullptr;
  const int status = sqlite3_open_v2(file.c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(handle);
  check(status);
  check(sqlite3_busy_timeout(handle, kBusyTimeoutMs));
}

void Connection::run_script(const char* sql) {
  check(sqlite3_exec(handle_.get(), sql, nullptr, nullptr, nullptr));
}

int Connection::change(const char* sql, Parameters parameters) {
  const Query query(*this, sql, parameters);
  return sqlite3_changes(handle_.get());
}

void Connection::set_checkpoint_on_close(bool enabled) {
  check(sqlite3_db_config(handle_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, enabled ? 0 : 1, nullptr));
}

Connection::Statements::node_type Connection::take_statement(const char* sql) {
  auto found = idle_statements_.find(std::string_view(sql));
  if (found == idle_statements_.end()) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), sql, -1, &statement, nullptr));
    found = idle_statements_.emplace(sql, Statement(statement, sqlite3_finalize));
  }
  return idle_statements_.extract(found);
}

Query::Query(Connection& connection, const char* sql, Parameters parameters)
    : connection_(connection), statement_(connection.take_statement(sql)) {
  int index = 0;
  for (const auto& parameter : parameters) check(std::visit(Binder{statement(), ++index}, parameter));
  next();
}

Query::~Query() {
  sqlite3_reset(statement());
  sqlite3_clear_bindings(statement());
  connection_.idle_statements_.insert(std::move(statement_));
}

void Query::next() {
  const int status = sqlite3_step(statement());
  has_row_ = status == SQLITE_ROW;
  if (!has_row_ && status != SQLITE_DONE) check(status);
}

std::int64_t Query::integer(int column) const { return sqlite3_column_int64(statement(), column); }

std::string Query::bytes(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement(), column));
  return {data, data + sqlite3_column_bytes(statement(), column)};
}

}  // namespace idlens::storage::sqlite
