#include "storage/postgres.h"

#include <endian.h>
#include <libpq-fe.h>
#include <poll.h>

#include <array>

#include "storage/store_error.h"

namespace idlens::storage::postgres {
namespace {

using sql::Cell;
using Answer = std::unique_ptr<PGresult, void (*)(PGresult*)>;

// Fixed in the catalogue pg_type.
constexpr Oid kInferred = 0;
constexpr Oid kBytea = 17;
constexpr Oid kBigint = 20;
constexpr Oid kText = 25;
constexpr int kBinary = 1;

/// After the server's own time limit, so that only a frozen or cut-off server meets it.
constexpr auto kLongestSilence = sql::kPatience + std::chrono::seconds(1);

/// Parameters as the arrays that libpq takes. Borrows text and blobs.
struct Arguments {
  explicit Arguments(const sql::Parameters& parameters) : formats(parameters.size(), kBinary) {
    numbers.reserve(parameters.size());  // So that pointers into it last.
    for (const sql::Parameter& parameter : parameters) std::visit(*this, parameter);
  }

  void operator()(std::monostate /*null*/) { add(kInferred, nullptr, 0); }
  void operator()(std::int64_t number) {
    add(kBigint, reinterpret_cast<const char*>(&numbers.emplace_back(htobe64(number))), sizeof number);
  }
  void operator()(std::string_view text) { add(kText, text.empty() ? "" : text.data(), text.size()); }
  void operator()(sql::Blob blob) {
    add(kBytea, blob.bytes.empty() ? "" : blob.bytes.data(), blob.bytes.size());
  }
  void add(Oid type, const char* value, std::size_t length) {
    types.push_back(type);
    values.push_back(value);
    lengths.push_back(static_cast<int>(length));
  }

  std::vector<std::uint64_t> numbers;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  std::vector<int> formats;
};

Cell cell_of(const PGresult* answer, int row, int column) {
  if (PQgetisnull(answer, row, column) != 0) return {};
  const std::string_view bytes(PQgetvalue(answer, row, column), PQgetlength(answer, row, column));
  const Oid type = PQftype(answer, column);
  if (type == kText || type == kBytea) {
    return {type == kText ? Cell::Type::kText : Cell::Type::kBlob, 0, std::string(bytes)};
  }
  std::uint64_t number = bytes.empty() || (bytes[0] & 0x80) == 0 ? 0 : ~std::uint64_t{0};
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return {Cell::Type::kInteger, static_cast<std::int64_t>(number)};
}

sql::Rows rows_of(const PGresult* answer) {
  sql::Rows rows(PQntuples(answer), sql::Row(PQnfields(answer)));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < PQnfields(answer); ++column)
      rows[row][column] = cell_of(answer, row, column);
  }
  return rows;
}

[[noreturn]] void fail_as_lost() { throw std::runtime_error("the connection to PostgreSQL was lost"); }

/// Sends and receives until libpq has a whole result. Its own blocking calls have no time limit.
void await_result(PGconn* handle, int timeout_ms) {
  for (;;) {
    const int unsent = PQflush(handle);
    if (unsent < 0) fail_as_lost();
    if (unsent == 0 && PQisBusy(handle) == 0) return;
    pollfd socket{PQsocket(handle), static_cast<short>(unsent > 0 ? POLLIN | POLLOUT : POLLIN), 0};
    if (::poll(&socket, 1, timeout_ms) == 0) throw std::runtime_error("PostgreSQL does not answer");
    if (PQconsumeInput(handle) == 0) fail_as_lost();
  }
}

}  // namespace

void check_url(const std::string& url) {
  const std::size_t scheme_end = url.find("://");
  const std::string scheme = url.substr(0, scheme_end);
  const std::size_t last_at = url.rfind('@');
  // A bare @ or / ends the password early, and the rest of it would be reported as a host or a port.
  const bool is_clear = last_at == std::string::npos || url.find_first_of("@/", scheme_end + 3) == last_at;
  const std::unique_ptr<PQconninfoOption, void (*)(PQconninfoOption*)> options(
      PQconninfoParse(url.c_str(), nullptr), PQconninfoFree);
  if ((scheme != "postgresql" && scheme != "postgres") || !is_clear || !options) {
    throw Refusal(
        StoreError::Code::kInvalid,
        "The database URL must look like postgresql://user:password@host:5432/name, with any @, / or % "
        "inside a part written as %40, %2F or %25.");
  }
}

Connection::Connection(const std::string& url) : handle_(nullptr, PQfinish) {
  // What the URL sets overrides what stands before it.
  const std::array<const char*, 6> names{"connect_timeout",           "tcp_user_timeout", "keepalives_idle",
                                         "fallback_application_name", "dbname",           nullptr};
  const std::array<const char*, 6> values{"3", "10000", "30", "idlens", url.c_str(), nullptr};
  handle_.reset(PQconnectdbParams(names.data(), values.data(), 1));
  if (PQstatus(handle_.get()) != CONNECTION_OK || PQsetnonblocking(handle_.get(), 1) != 0) {
    const std::string reason = PQerrorMessage(handle_.get());
    throw std::runtime_error(reason.substr(0, reason.find('\n')));
  }
  // By default libpq prints the server's notices.
  PQsetNoticeProcessor(
      handle_.get(), [](void* /*context*/, const char* /*message*/) {}, nullptr);
}

void Connection::run_script(const char* script) { await_rows(PQsendQuery(handle_.get(), script)); }

sql::Rows Connection::run(const std::string& statement, const sql::Parameters& parameters) {
  const Arguments arguments(parameters);
  const int count = static_cast<int>(parameters.size());
  auto found = prepared_names_.find(statement);
  if (found == prepared_names_.end()) {
    const std::string name = "s" + std::to_string(prepared_names_.size());
    await_rows(PQsendPrepare(handle_.get(), name.c_str(), statement.c_str(), count, arguments.types.data()));
    found = prepared_names_.emplace(statement, name).first;
  }
  return await_rows(PQsendQueryPrepared(handle_.get(), found->second.c_str(), count, arguments.values.data(),
                                        arguments.lengths.data(), arguments.formats.data(), kBinary));
}

sql::Rows Connection::await_rows(int sent) {
  if (sent == 0) fail_as_lost();
  const int timeout_ms =
      is_patient_ ? -1 : static_cast<int>(std::chrono::milliseconds(kLongestSilence).count());
  // A script stops at its first error, so the last answer tells how it went.
  Answer last(nullptr, PQclear);
  for (;;) {
    await_result(handle_.get(), timeout_ms);
    PGresult* next = PQgetResult(handle_.get());
    if (next == nullptr) break;
    last.reset(next);
  }
  const ExecStatusType status = PQresultStatus(last.get());
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return rows_of(last.get());
  // Not the detail, which can quote a row.
  const char* reason = PQresultErrorField(last.get(), PG_DIAG_MESSAGE_PRIMARY);
  if (reason == nullptr) fail_as_lost();
  throw std::runtime_error(std::string("PostgreSQL says: ") + reason);
}

bool Connection::is_closed() const { return PQstatus(handle_.get()) != CONNECTION_OK; }

bool Connection::is_idle() const { return PQtransactionStatus(handle_.get()) == PQTRANS_IDLE; }

}  // namespace idlens::storage::postgres
