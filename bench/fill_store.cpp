// Fills a store far faster than scanning would, with copies of the result on standard input, and prints the
// ids of a thousand of them. Usage: fill_store DATA_DIR KEY_FILE DATABASE_URL OWNER COUNT LIFETIME_SECONDS
#include <iostream>
#include <iterator>

#include "storage/vault.h"

namespace storage = idlens::storage;

int main(int argc, char** argv) try {
  constexpr int kScansInTransaction = 20000;
  constexpr int kIdsPrinted = 1000;
  if (argc != 7) throw std::invalid_argument("expected six arguments");
  const auto vault =
      storage::Vault::open({argv[1], argv[2], argv[3]}, storage::system_now, storage::IfMissing::kRefuse);
  const std::string owner = argv[4];
  const int count = std::stoi(argv[5]);
  const auto expires_at = storage::system_now() + std::chrono::seconds(std::stoi(argv[6]));
  const std::string content(std::istreambuf_iterator<char>(std::cin), {});
  for (int scan = 0; scan < count;) {
    vault->write(storage::sql::Commit::kQuick, [&](storage::sql::Session& session) {
      for (const int end = std::min(count, scan + kScansInTransaction); scan < end; ++scan) {
        const std::string id = storage::random_id();
        const std::string sealed =
            storage::kSealedScan.seal(vault->record_key, {id, expires_at, owner}, content);
        session.run("INSERT INTO scans (id, owner, expires_at, sealed) VALUES ($1, $2, $3, $4)",
                    {id, owner, storage::sql::unix_time(expires_at), storage::sql::Blob{sealed}});
        if (scan % std::max(1, count / kIdsPrinted) == 0) std::cout << id << '\n';
      }
    });
  }
  vault->database->wipe();
} catch (const std::exception& error) {
  std::cerr << "fill_store: " << error.what() << '\n';
  return 1;
}
