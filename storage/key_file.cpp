#include "storage/key_file.h"

#include <fstream>
#include <iomanip>

#include "storage/private_files.h"
#include "storage/store_error.h"

namespace idlens::storage {

Key load_master_key(const std::filesystem::path& file, IfMissing if_missing) {
  namespace fs = std::filesystem;
  const auto refusal = [&](const std::string& problem) {
    return Refusal(StoreError::Code::kBadKey, "The key file " + file.string() + " " + problem);
  };
  try {
    if (!fs::exists(file)) {
      if (if_missing == IfMissing::kRefuse) {
        throw refusal(
            "is missing, and the store cannot be read without it. Restore it, or start a new "
            "store in another data folder or database.");
      }
      create_private_file(file, Key::random().to_hex() + "\n");
    }
    if ((fs::status(file).permissions() & fs::perms::others_all) != fs::perms::none) {
      throw refusal("is open to other users. Run chmod 600 on it.");
    }
  } catch (const std::system_error& error) {
    throw refusal("cannot be used: " + error.code().message() + ".");
  }

  std::ifstream stream(file);
  if (!stream) throw refusal("cannot be read by this user.");
  std::string text;
  stream >> std::setw(128) >> text;
  if (const std::optional<Key> key = Key::from_hex(text)) return *key;
  throw refusal("does not hold a key: 64 hexadecimal digits were expected.");
}

std::filesystem::path next_key_file(const std::filesystem::path& key_file) {
  return std::filesystem::weakly_canonical(key_file).string() + ".new";
}

}  // namespace idlens::storage
