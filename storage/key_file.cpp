#include "storage/key_file.h"

#include <fstream>
#include <iomanip>

#include "storage/private_files.h"

namespace idlens::storage {

Result<Key> load_master_key(const std::filesystem::path& file, IfMissing if_missing) {
  namespace fs = std::filesystem;
  const auto refusal = [&](const std::string& problem) {
    return StoreError{StoreError::Code::kBadKey, "The key file " + file.string() + " " + problem};
  };
  try {
    if (!fs::exists(file)) {
      if (if_missing == IfMissing::kRefuse) {
        return refusal(
            "is missing, and the store cannot be read without it. Restore it, or start a new "
            "store in another data folder.");
      }
      create_private_file(file, Key::random().to_hex() + "\n");
    }
    if ((fs::status(file).permissions() & fs::perms::others_all) != fs::perms::none) {
      return refusal("is open to other users. Run chmod 600 on it.");
    }
  } catch (const std::system_error& error) {
    return refusal("cannot be used: " + error.code().message() + ".");
  }

  std::ifstream stream(file);
  if (!stream) return refusal("cannot be read by this user.");
  std::string text;
  stream >> std::setw(128) >> text;
  if (const std::optional<Key> key = Key::from_hex(text)) return *key;
  return refusal("does not hold a key: 64 hexadecimal digits were expected.");
}

}  // namespace idlens::storage
