#include "storage/api_key_store.h"

#include "storage/vault.h"

namespace idlens::storage {
namespace {

using Code = StoreError::Code;

constexpr std::size_t kLongestName = 64;

/// The columns of select(), after the three of RowIdentity.
enum Column : std::uint8_t { kName = 3, kRateLimit, kMonthlyQuota, kRevokedAt, kSealed };

std::string select(const char* clauses) {
  return std::string(
             "SELECT digest, created_at, owner, name, rate_limit, monthly_quota, revoked_at, sealed "
             "FROM api_keys ") +
         clauses;
}

ApiKey key_of(const sql::Row& row) {
  const auto number = [](const sql::Cell& cell) {
    return cell.is_null() ? std::nullopt : std::optional(cell.integer);
  };
  const RowIdentity identity = RowIdentity::of(row);
  return {row[kName].bytes,
          std::string(identity.owner),
          number(row[kRateLimit]),
          number(row[kMonthlyQuota]),
          identity.time,
          row[kRevokedAt].is_null() ? std::nullopt : std::optional(row[kRevokedAt].time())};
}

/// Runs `change` in a transaction, on the latest key of that name if there is one.
void with_latest(const Vault& vault, std::string_view name,
                 const std::function<void(sql::Session&, const std::optional<ApiKey>&)>& change) {
  if (name.empty() || name.size() > kLongestName || !may_be_an_id(name)) {
    throw Refusal(Code::kInvalid,
                  "A key's name has 1 to 64 letters, digits or signs of ASCII, and no space.");
  }
  vault.write(sql::Commit::kDurable, [&](sql::Session& session) {
    session.lock("api_keys");
    const sql::Rows rows = session.run(select("WHERE name = $1 ORDER BY rowid DESC LIMIT 1"), {name});
    change(session, rows.empty() ? std::nullopt : std::optional(key_of(rows[0])));
  });
}

const ApiKey& live(const std::optional<ApiKey>& key) {
  if (!key || key->revoked_at) throw Refusal(Code::kNotFound, "No live key has this name.");
  return *key;
}

void set_limits(sql::Session& session, const ApiKey& key, const LimitChanges& limits) {
  session.run("UPDATE api_keys SET rate_limit = $1, monthly_quota = $2 WHERE owner = $3",
              {sql::or_null(limits.rate_limit.value_or(key.rate_limit)),
               sql::or_null(limits.monthly_quota.value_or(key.monthly_quota)), key.owner});
}

/// Gives the caller a new secret. The seal is of nothing: it keeps a digest from moving to another owner.
std::string issue(const Vault& vault, sql::Session& session, const ApiKey& key, const LimitChanges& limits) {
  std::string secret = std::string(kApiKeyPrefix) + Key::random().to_hex();
  const std::string digest = vault.digest_key.digest(secret);
  const std::string sealed = kSealedApiKey.seal(vault.record_key, {digest, key.created_at, key.owner}, "");
  session.run(
      "INSERT INTO api_keys (digest, owner, name, created_at, sealed) VALUES ($1, $2, $3, $4, $5) "
      "ON CONFLICT (owner) DO UPDATE SET digest = $1, sealed = $5, revoked_at = NULL",
      {digest, key.owner, key.name, sql::unix_time(key.created_at), sql::Blob{sealed}});
  set_limits(session, key, limits);
  return secret;
}

}  // namespace

Result<ApiKey> ApiKeyStore::find(std::string_view secret) const {
  return guarded([&]() -> Result<ApiKey> {
    const sql::Rows rows = vault_->read(select("WHERE digest = $1"), {vault_->digest_key.digest(secret)});
    if (rows.empty() || !rows[0][kRevokedAt].is_null()) {
      return StoreError{Code::kNotFound, "The API key is unknown or was revoked."};
    }
    if (vault_->unseal(kSealedApiKey, RowIdentity::of(rows[0]), rows[0][kSealed].bytes))
      return key_of(rows[0]);
    return StoreError{Code::kCorrupt, "The API key's record is damaged or was altered."};
  });
}

Result<bool> ApiKeyStore::ever_had_one() const {
  return guarded([&]() -> Result<bool> { return !vault_->read("SELECT 1 FROM api_keys LIMIT 1").empty(); });
}

Result<std::string> ApiKeyStore::create(std::string_view name, const LimitChanges& limits) const {
  return guarded([&]() -> Result<std::string> {
    std::string secret;
    with_latest(*vault_, name, [&](sql::Session& session, const std::optional<ApiKey>& latest) {
      if (latest && !latest->revoked_at) throw Refusal(Code::kConflict, "A live key has this name already.");
      const ApiKey key{
          .name = std::string(name), .owner = "key:" + random_id(), .created_at = vault_->clock()};
      secret = issue(*vault_, session, key, limits);
    });
    return secret;
  });
}

Result<std::string> ApiKeyStore::replace(std::string_view name, const LimitChanges& limits) const {
  return guarded([&]() -> Result<std::string> {
    std::string secret;
    with_latest(*vault_, name, [&](sql::Session& session, const std::optional<ApiKey>& latest) {
      if (!latest) throw Refusal(Code::kNotFound, "No key has this name, so there is none to replace.");
      secret = issue(*vault_, session, *latest, limits);
    });
    return secret;
  });
}

std::optional<StoreError> ApiKeyStore::change_limits(std::string_view name,
                                                     const LimitChanges& limits) const {
  return guarded([&] {
    with_latest(*vault_, name, [&](sql::Session& session, const std::optional<ApiKey>& latest) {
      set_limits(session, live(latest), limits);
    });
  });
}

std::optional<StoreError> ApiKeyStore::revoke(std::string_view name) const {
  return guarded([&] {
    with_latest(*vault_, name, [&](sql::Session& session, const std::optional<ApiKey>& latest) {
      session.run("UPDATE api_keys SET revoked_at = $1 WHERE owner = $2",
                  {sql::unix_time(vault_->clock()), live(latest).owner});
    });
  });
}

Result<std::vector<ApiKey>> ApiKeyStore::list() const {
  return guarded([&]() -> Result<std::vector<ApiKey>> {
    std::vector<ApiKey> keys;
    for (const sql::Row& row : vault_->read(select("ORDER BY rowid"))) keys.push_back(key_of(row));
    return keys;
  });
}

}  // namespace idlens::storage
