#include "storage/postgres_database.h"

#include "storage/store_error.h"

namespace idlens::storage {
namespace {

constexpr std::size_t kReaders = 4;
constexpr std::size_t kWriters = 6;

// `rowid` takes the name that SQLite gives its own, so that statements serve both. Sealed bytes do not
// compress, and EXTERNAL spares the attempt.
constexpr const char* kCreateSchema = R"sql(
  CREATE TABLE idlens_format (version bigint NOT NULL);
  INSERT INTO idlens_format VALUES (2);
  CREATE TABLE key_check (sealed bytea PRIMARY KEY);
  CREATE TABLE state (
    sealed_digest_key bytea PRIMARY KEY,
    expired_until bigint NOT NULL,
    is_unused_copy bigint NOT NULL
  );
  CREATE TABLE scans (
    rowid bigint GENERATED ALWAYS AS IDENTITY,
    id text COLLATE "C" PRIMARY KEY,
    owner text COLLATE "C" NOT NULL,
    expires_at bigint NOT NULL,
    replay_key text COLLATE "C",
    replay_request text,
    sealed bytea NOT NULL
  );
  ALTER TABLE scans ALTER sealed SET STORAGE EXTERNAL;
  CREATE INDEX scans_by_expiry ON scans (expires_at);
  CREATE INDEX scans_by_owner ON scans (owner, rowid, expires_at);
  CREATE UNIQUE INDEX scans_by_replay_key ON scans (replay_key) WHERE replay_key IS NOT NULL;
  CREATE TABLE uploads (
    id text COLLATE "C" PRIMARY KEY,
    owner text COLLATE "C" NOT NULL,
    expires_at bigint NOT NULL,
    sealed_note bytea NOT NULL,
    sealed_file bytea
  );
  ALTER TABLE uploads ALTER sealed_file SET STORAGE EXTERNAL;
  CREATE TABLE usage (
    owner text COLLATE "C",
    period bigint,
    status text COLLATE "C",
    scans bigint NOT NULL,
    PRIMARY KEY (owner, period, status)
  );
  CREATE TABLE api_keys (
    rowid bigint GENERATED ALWAYS AS IDENTITY,
    digest text COLLATE "C" NOT NULL UNIQUE,
    owner text COLLATE "C" PRIMARY KEY,
    name text COLLATE "C" NOT NULL,
    rate_limit bigint,
    monthly_quota bigint,
    created_at bigint NOT NULL,
    revoked_at bigint,
    sealed bytea NOT NULL
  );
  CREATE UNIQUE INDEX api_keys_by_name ON api_keys (name) WHERE revoked_at IS NULL;
  CREATE TABLE turns (owner text COLLATE "C" PRIMARY KEY, due_at bigint NOT NULL);
  CREATE TABLE probe (id bigint PRIMARY KEY, noise bytea NOT NULL);
)sql";

// A replica that freezes in a transaction must lose its locks. A plan that was made while a table was small
// must still use its index, and a planner so constrained must not take its costs as a reason to compile.
constexpr const char* kSetUpSession = R"sql(
  SET statement_timeout = '5s';
  SET idle_in_transaction_session_timeout = '10s';
  SET default_transaction_isolation = 'read committed';
  SET enable_seqscan = off;
  SET enable_bitmapscan = off;
  SET enable_sort = off;
  SET jit = off;
  SELECT set_config('synchronous_commit', CASE setting WHEN 'remote_apply' THEN setting ELSE 'on' END, false)
    FROM current_setting('synchronous_commit') AS setting;
)sql";
static_assert(sql::kPatience == std::chrono::seconds(5), "statement_timeout repeats it");

/// Writers share one advisory lock, whose number is "idle" in ASCII, so that one of them can be alone.
const char* script_to_begin(sql::Commit commit) {
  if (commit == sql::Commit::kQuick) {
    return "BEGIN; SET LOCAL synchronous_commit = off; SELECT pg_advisory_xact_lock_shared(1768189029, 0)";
  }
  if (commit == sql::Commit::kDurable) return "BEGIN; SELECT pg_advisory_xact_lock_shared(1768189029, 0)";
  return "BEGIN; SET LOCAL statement_timeout = 0; SELECT pg_advisory_xact_lock(1768189029, 0)";
}

class Transaction final : public sql::Session {
 public:
  explicit Transaction(postgres::Connection& connection) : connection_(connection) {}

  sql::Rows run(const std::string& statement, const sql::Parameters& parameters) override {
    return connection_.run(statement, parameters);
  }
  void lock(std::string_view name) override {
    connection_.run("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", {name});
  }
  std::int64_t schema_version() override {
    // Not to_regclass, whose cache can miss a table that another replica made while this one waited.
    const sql::Rows table = connection_.run(
        "SELECT 1 FROM pg_tables WHERE tablename = 'idlens_format' AND schemaname = ANY "
        "(current_schemas(false))");
    return table.empty() ? 0 : connection_.run("SELECT max(version) FROM idlens_format")[0][0].integer;
  }
  /// Version 2 is the first in PostgreSQL.
  void upgrade_schema(std::int64_t /*from*/) override { connection_.run_script(kCreateSchema); }

 private:
  postgres::Connection& connection_;
};

}  // namespace

PostgresDatabase::PostgresDatabase(std::string url)
    : url_(std::move(url)), readers_(kReaders), writers_(kWriters) {
  postgres::check_url(url_);
}

std::unique_ptr<postgres::Connection> PostgresDatabase::connect() {
  try {
    auto connection = std::make_unique<postgres::Connection>(url_);
    connection->run_script(kSetUpSession);
    has_connected_ = true;
    return connection;
  } catch (const std::runtime_error&) {
    // libpq names the host and the user. That helps the operator at the start, but later it reaches callers.
    if (has_connected_) throw std::runtime_error("PostgreSQL cannot be reached");
    throw;
  }
}

void PostgresDatabase::start(Loan& loan, const std::function<void(postgres::Connection&)>& step) {
  if (loan.connection && loan.connection->is_idle()) {
    try {
      return step(*loan.connection);
    } catch (const std::runtime_error&) {
      if (!loan.connection->is_closed()) throw;
    }
  }
  loan.connection.reset();
  loan.connection = connect();
  step(*loan.connection);
}

sql::Rows PostgresDatabase::read(const std::string& statement, const sql::Parameters& parameters) {
  Loan loan(readers_);
  sql::Rows rows;
  start(loan, [&](postgres::Connection& connection) { rows = connection.run(statement, parameters); });
  return rows;
}

void PostgresDatabase::write(sql::Commit commit, const std::function<void(sql::Session&)>& changes) {
  Loan loan(writers_);
  try {
    start(loan, [&](postgres::Connection& connection) {
      connection.set_patient(commit == sql::Commit::kAlone);
      connection.run_script(script_to_begin(commit));
    });
    Transaction transaction(*loan.connection);
    changes(transaction);
    loan.connection->run_script("COMMIT");
  } catch (const Refusal&) {
    loan.connection->run_script("ROLLBACK");
    throw;
  } catch (...) {
    // Closing rolls back, and the next connection finds the primary if this one has become a standby.
    loan.connection.reset();
    throw;
  }
}

}  // namespace idlens::storage
