// A store in PostgreSQL, which replicas share. docs/store.md gives the format.
#pragma once

#include <atomic>

#include "storage/pool.h"
#include "storage/postgres.h"
#include "storage/sql.h"

namespace idlens::storage {

class PostgresDatabase final : public sql::Database {
 public:
  explicit PostgresDatabase(std::string url);

  sql::Rows read(const std::string& statement, const sql::Parameters& parameters) override;
  void write(sql::Commit commit, const std::function<void(sql::Session&)>& changes) override;
  /// PostgreSQL keeps a deleted row until its own vacuum has run and the space is used again.
  void wipe() override {}

 private:
  using Loan = Pool<postgres::Connection>::Loan;

  /// Runs a step that is safe to repeat, on a new connection if the pooled one turns out to be closed.
  void start(Loan& loan, const std::function<void(postgres::Connection&)>& step);
  std::unique_ptr<postgres::Connection> connect();

  std::string url_;
  std::atomic<bool> has_connected_ = false;
  // Apart, so that writers who wait for a lock leave connections for readers.
  Pool<postgres::Connection> readers_;
  Pool<postgres::Connection> writers_;
};

}  // namespace idlens::storage
