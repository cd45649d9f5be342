// `store`: copying to PostgreSQL, and rotating the master key.
#include <cstdlib>
#include <iostream>

#include "server/cli/store_commands.h"
#include "server/cli/terminal.h"
#include "storage/key_rotation.h"
#include "storage/store_copy.h"

namespace idlens::server {
namespace {

int copy(const storage::StoreLocation& location) {
  const auto copied = storage::copy_to_postgres(location);
  if (const auto* error = std::get_if<storage::StoreError>(&copied)) return fail(error->message);
  const auto& rows = std::get<0>(copied);
  std::cout << "Copied scans: " << rows.at("scans") << ", uploads: " << rows.at("uploads")
            << ", API keys: " << rows.at("api_keys")
            << ", and usage.\nServe with the same --database-url and key file. Once that works, delete "
            << location.data_dir.string() << ": nothing will erase the scans in it.\n";
  return EXIT_SUCCESS;
}

int rotate(const storage::StoreLocation& location) {
  const auto rotated = storage::rotate_key(location);
  if (const auto* error = std::get_if<storage::StoreError>(&rotated)) return fail(error->message);
  const auto& rotation = std::get<storage::Rotation>(rotated);
  if (rotation.was_under_way) {
    std::cout << "Finished an earlier rotation.\n";
  } else {
    std::cout << "Resealed: " << rotation.resealed << ". Damaged before, and left so: " << rotation.damaged
              << ".\n";
  }
  std::cout << "The new key is in " << location.key_file.string()
            << ". Back it up, give it to every replica, and restart them.\nThe old key is in "
            << rotation.old_key_file.string() << ". Delete that once no backup or other store needs it.\n";
  return EXIT_SUCCESS;
}

}  // namespace

int run(const StoreCommand& command) {
  return command.action == StoreCommand::Action::kCopy ? copy(command.store) : rotate(command.store);
}

}  // namespace idlens::server
