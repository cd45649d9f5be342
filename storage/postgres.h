// Ownership, time limits and error checks for libpq. Every fault is a std::runtime_error.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "storage/sql.h"

struct pg_conn;

namespace idlens::storage::postgres {

/// Throws a Refusal unless libpq will take the URL's password as a password, and so never quote it.
void check_url(const std::string& url);

/// One thread at a time.
class Connection {
 public:
  explicit Connection(const std::string& url);

  /// Runs statements that take no parameters, and drops their rows.
  void run_script(const char* script);
  /// Prepares each statement once. Columns must be integers, text or bytea.
  sql::Rows run(const std::string& statement, const sql::Parameters& parameters = {});

  /// Whether to wait for an answer however long it takes.
  void set_patient(bool patient) { is_patient_ = patient; }
  /// The server has closed it, as a restart does.
  [[nodiscard]] bool is_closed() const;
  /// Open, and in no statement or transaction.
  [[nodiscard]] bool is_idle() const;

 private:
  /// `sent` is what the PQsend function returned.
  sql::Rows await_rows(int sent);

  std::unique_ptr<pg_conn, void (*)(pg_conn*)> handle_;
  std::map<std::string, std::string> prepared_names_;
  bool is_patient_ = false;
};

}  // namespace idlens::storage::postgres
