// `keys`: API keys, managed in the store itself, so that a running server sees each change at once.
#include <fmt/format.h>

#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>

#include "server/cli/store_commands.h"
#include "server/cli/terminal.h"
#include "server/iso_time.h"
#include "server/json.h"
#include "storage/store.h"

namespace idlens::server {
namespace {

using Action = KeysCommand::Action;
using storage::ApiKey;
using storage::Store;
using storage::StoreError;

int create(const Store& store, const KeysCommand& command) {
  auto secret = command.replace ? store.keys.replace(command.name, command.limits)
                                : store.keys.create(command.name, command.limits);
  if (auto* error = std::get_if<StoreError>(&secret)) {
    if (error->code == StoreError::Code::kConflict) error->message += " To give it a new key, add --replace.";
    return fail(error->message);
  }
  std::cout << std::get<std::string>(secret) << '\n';
  return EXIT_SUCCESS;
}

OrderedJson row_of(const ApiKey& key, std::int64_t scans) {
  const auto or_null = [](const std::optional<std::int64_t>& limit) {
    return limit ? OrderedJson(*limit) : OrderedJson();
  };
  return {{"name", key.name},
          {"owner", key.owner},
          {"rate_limit", or_null(key.rate_limit)},
          {"monthly_quota", or_null(key.monthly_quota)},
          {"scans_this_month", scans},
          {"created_at", iso_time(key.created_at)},
          {"revoked_at", key.revoked_at ? OrderedJson(iso_time(*key.revoked_at)) : OrderedJson()}};
}

int list(const Store& store, bool as_json) {
  const auto found = store.keys.list();
  if (const auto* error = std::get_if<StoreError>(&found)) return fail(error->message);
  const std::vector<ApiKey>& keys = std::get<0>(found);
  std::size_t width = std::string_view("NAME").size();
  for (const ApiKey& key : keys) width = std::max(width, key.name.size());
  const auto print = [&](const auto& name, const auto&... others) {
    std::cout << fmt::format("{:{}}  {:>10}  {:>13}  {:>10}  {:20}  {}\n", name, width, others...);
  };
  if (!as_json) print("NAME", "RATE LIMIT", "MONTHLY QUOTA", "THIS MONTH", "CREATED", "REVOKED");
  for (const ApiKey& key : keys) {
    const auto month = store.usage.this_month(key.owner);
    if (const auto* error = std::get_if<StoreError>(&month)) return fail(error->message);
    const std::int64_t scans = std::get<0>(month).total();
    if (as_json) {
      std::cout << to_text(row_of(key, scans)) << '\n';
    } else {
      print(key.name, key.rate_limit ? std::to_string(*key.rate_limit) : kServersLimit,
            key.monthly_quota ? std::to_string(*key.monthly_quota) : kServersLimit, scans,
            iso_time(key.created_at), key.revoked_at ? iso_time(*key.revoked_at) : "no");
    }
  }
  return EXIT_SUCCESS;
}

}  // namespace

int run(const KeysCommand& command) {
  const auto opened = storage::open_store(command.store, storage::system_now);
  if (const auto* error = std::get_if<StoreError>(&opened)) return fail(error->message);
  const auto& store = std::get<Store>(opened);
  if (command.action == Action::kCreate) return create(store, command);
  if (command.action == Action::kList) return list(store, command.json);
  const std::optional<StoreError> error = command.action == Action::kRevoke
                                              ? store.keys.revoke(command.name)
                                              : store.keys.change_limits(command.name, command.limits);
  return error ? fail(error->message) : EXIT_SUCCESS;
}

}  // namespace idlens::server
