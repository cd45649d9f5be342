#include "storage/expiry.h"

#include <thread>

namespace idlens::storage {
namespace {

using sql::Commit;
using std::chrono::sys_seconds;

constexpr int kScansInBatch = 250;
/// An upload that lives longer than this was made while the clock was wrong, and would hold its place.
constexpr std::chrono::hours kBeyondAnyUpload{1};

/// Repeats a DELETE until it finds nothing, and rests after each for half as long as it took. The mark is
/// durable, so these need not be.
int erase_in_batches(const Vault& vault, const char* statement, const sql::Parameters& parameters,
                     const std::stop_token& stop) {
  int total = 0;
  while (!stop.stop_requested()) {
    std::chrono::steady_clock::time_point start;
    int erased = 0;
    vault.write(Commit::kQuick, [&](sql::Session& session) {
      session.lock("sweep");
      start = std::chrono::steady_clock::now();
      erased = static_cast<int>(session.run(statement, parameters).size());
    });
    if (erased == 0) break;
    total += erased;
    std::this_thread::sleep_for((std::chrono::steady_clock::now() - start) / 2);
  }
  return total;
}

}  // namespace

void mark_expired(const Vault& vault, sys_seconds now) {
  const sql::Rows latest = vault.read(
      "SELECT expires_at FROM scans WHERE expires_at > (SELECT expired_until FROM state) "
      "AND expires_at <= $1 ORDER BY expires_at DESC LIMIT 1",
      {sql::unix_time(now)});
  if (latest.empty()) return;
  vault.write(Commit::kDurable, "UPDATE state SET expired_until = $1 WHERE expired_until < $1",
              {latest[0][0].integer});
}

void clear_mark_before(const Vault& vault, sys_seconds expires_at) {
  const sql::Rows beyond =
      vault.read("SELECT 1 FROM state WHERE expired_until >= $1", {sql::unix_time(expires_at)});
  if (!beyond.empty()) erase_expired(vault);
}

int erase_expired(const Vault& vault, const std::stop_token& stop) {
  const sys_seconds now = vault.clock();
  mark_expired(vault, now);
  erase_in_batches(vault,
                   "DELETE FROM uploads WHERE id IN "
                   "(SELECT id FROM uploads WHERE expires_at <= $1 OR expires_at > $2 LIMIT 1) RETURNING 1",
                   {sql::unix_time(now), sql::unix_time(now + kBeyondAnyUpload)}, stop);
  const int erased = erase_in_batches(
      vault,
      "DELETE FROM scans WHERE id IN (SELECT id FROM scans "
      "WHERE expires_at <= (SELECT expired_until FROM state) ORDER BY expires_at LIMIT $1) RETURNING 1",
      {kScansInBatch}, stop);
  vault.write(Commit::kDurable, [&](sql::Session& session) {
    // With nothing left behind it, a mark in the future has done its work.
    session.run(
        "UPDATE state SET expired_until = $1 WHERE expired_until > $1 "
        "AND NOT EXISTS (SELECT 1 FROM scans WHERE expires_at <= state.expired_until)",
        {sql::unix_time(now)});
    // Owners who have all their turns again.
    session.run("DELETE FROM turns WHERE due_at < $1",
                {std::chrono::microseconds(now.time_since_epoch()).count()});
  });
  // Even when nothing expired, to finish a wipe that a crash or a reader interrupted.
  vault.database->wipe();
  return erased;
}

}  // namespace idlens::storage
