// The commands that work on a store with no server. Each returns its exit status.
#pragma once

#include <string>

#include "storage/api_key_store.h"
#include "storage/store_location.h"

namespace idlens::server {

/// How a limit that is left to the server is typed and shown.
inline constexpr const char* kServersLimit = "default";

struct KeysCommand {
  enum class Action : std::uint8_t { kCreate, kList, kSet, kRevoke };
  Action action = Action::kList;
  storage::StoreLocation store;
  std::string name;
  storage::LimitChanges limits;
  bool replace = false;
  bool json = false;
};

struct StoreCommand {
  enum class Action : std::uint8_t { kCopy, kRotateKey };
  Action action = Action::kCopy;
  storage::StoreLocation store;
};

int run(const KeysCommand& command);
int run(const StoreCommand& command);

}  // namespace idlens::server
