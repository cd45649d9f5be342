#include "server/access/issuer_keys.h"

#include <nlohmann/json.hpp>

#include "server/http/loopback.h"
#include "server/http/url.h"
#include "server/json_parser.h"
#include "server/service/download.h"
#include "server/telemetry/log.h"

namespace idlens::server {
namespace {

using std::chrono::steady_clock;

/// How long a key that the issuer has withdrawn still works: while it can be asked, and while it cannot.
constexpr std::chrono::minutes kFreshFor{5};
constexpr std::chrono::hours kUsableFor{1};
/// Anyone can send a token with an unknown key id.
constexpr std::chrono::seconds kBetweenAttempts{2};

Outcome<Json> fetch_json(const std::string& url) {
  if (!is_trusted_url(url)) return Failure{Failure::Code::kDownloadFailed, "The URL is not https."};
  // The operator named the issuer, so it may be on a private network.
  Outcome<std::string> text =
      download(url, {.may_connect = nullptr, .time = std::chrono::seconds(3), .may_start_with_http = true});
  if (const auto* failure = std::get_if<Failure>(&text)) return *failure;
  return parse_json(std::get<std::string>(std::move(text)));
}

/// RFC 8414 puts the name before the issuer's path, and OpenID Connect Discovery after it.
Outcome<Json> fetch_keys(const std::string& issuer) {
  const std::string base = issuer.ends_with('/') ? issuer.substr(0, issuer.size() - 1) : issuer;
  const std::size_t path = std::min(base.find('/', base.find("//") + 2), base.size());
  Outcome<Json> metadata =
      fetch_json(std::string(base).insert(path, "/.well-known/oauth-authorization-server"));
  // RFC 8414 lets an issuer leave jwks_uri out, and OpenID does not.
  if (std::holds_alternative<Failure>(metadata) || !std::get<Json>(metadata).contains("jwks_uri"))
    metadata = fetch_json(base + "/.well-known/openid-configuration");
  const Json* found = std::get_if<Json>(&metadata);
  if (found == nullptr) return metadata;
  if (member(*found, "issuer") != issuer || !member(*found, "jwks_uri").is_string()) {
    return Failure{Failure::Code::kDownloadFailed,
                   "Its metadata lacks jwks_uri, or spells the issuer otherwise than --oauth-issuer does."};
  }
  return fetch_json(member(*found, "jwks_uri").get<std::string>());
}

}  // namespace

bool is_trusted_url(std::string_view url) {
  const std::optional<std::string> origin = http::origin_of(url);
  return origin && (origin->starts_with("https://") || http::is_loopback_origin(*origin));
}

struct IssuerKeys::KeySet {
  Json keys = Json::array();
  steady_clock::time_point fetched_at = steady_clock::now();

  [[nodiscard]] bool is_younger_than(steady_clock::duration age) const {
    return steady_clock::now() - fetched_at < age;
  }

  [[nodiscard]] Json named(const Json& key_id) const {
    Json found = Json::array();
    std::ranges::copy_if(keys, std::back_inserter(found),
                         [&](const Json& key) { return key_id.is_null() || member(key, "kid") == key_id; });
    return found;
  }
};

std::shared_ptr<const IssuerKeys::KeySet> IssuerKeys::latest() {
  const std::lock_guard lock(latest_mutex_);
  return latest_ && latest_->is_younger_than(kUsableFor) ? latest_ : nullptr;
}

void IssuerKeys::refresh() {
  if (steady_clock::now() < next_attempt_) return;
  const Outcome<Json> fetched = fetch_keys(issuer_);
  next_attempt_ = steady_clock::now() + kBetweenAttempts;
  const auto* failure = std::get_if<Failure>(&fetched);
  if (failure != nullptr || !member(std::get<Json>(fetched), "keys").is_array()) {
    log_error("issuer_fault", "The issuer's keys cannot be fetched. " +
                                  (failure != nullptr ? failure->message : "jwks_uri gives no key set."));
    return;
  }
  const std::lock_guard lock(latest_mutex_);
  latest_ = std::make_shared<const KeySet>(KeySet{member(std::get<Json>(fetched), "keys")});
}

Outcome<Json> IssuerKeys::find(const Json& key_id) {
  std::unique_lock renewing(refresh_mutex_, std::defer_lock);
  const auto held = latest();
  if (Json keys = held ? held->named(key_id) : Json(); keys.empty()) {
    renewing.lock();
  } else if (held->is_younger_than(kFreshFor) || !renewing.try_lock()) {
    // One request pays for renewing them, and the others go on with what there is.
    return keys;
  }
  refresh();
  if (const auto known = latest()) return known->named(key_id);
  return Failure{Failure::Code::kUnavailable, "The token cannot be checked: its issuer is out of reach."};
}

}  // namespace idlens::server
