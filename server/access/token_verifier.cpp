#include "server/access/token_verifier.h"

#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "server/base64.h"
#include "server/json_parser.h"
#include "server/sha256.h"

extern "C" {
#include <jose/jws.h>
}

namespace idlens::server {
namespace {

/// Public-key ones only: an issuer's key set is no secret, so it must never serve as an HMAC key.
constexpr std::array kAlgorithms{"RS256", "RS384", "RS512", "PS256", "PS384",
                                 "PS512", "ES256", "ES384", "ES512"};
/// A token that was made a moment ago may come from a clock that is ahead of ours.
constexpr double kClockSkewSeconds = 60;

Failure refused(const std::string& cause) {
  return {Failure::Code::kUnauthorized, "The token " + cause + "."};
}

/// Null unless the part holds JSON.
Json decoded(std::string_view part) {
  Outcome<Json> parsed = parse_json(decode_base64_leniently(part).value_or(""));
  return std::holds_alternative<Json>(parsed) ? std::get<Json>(std::move(parsed)) : Json();
}

bool is_signed_by_one_of(const Json& signature, const Json& algorithm, const Json& keys) {
  const auto for_jose = [](const Json& value) {
    const std::string text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
    return std::unique_ptr<json_t, void (*)(json_t*)>(json_loads(text.c_str(), 0, nullptr), json_decref);
  };
  const std::unique_ptr<jose_cfg_t, void (*)(jose_cfg_t*)> settings(jose_cfg(), jose_cfg_decref);
  const auto message = for_jose(signature);
  if (!settings || !message) return false;
  // By default it prints why, with parts of the token, between the lines of our log.
  jose_cfg_set_err_func(
      settings.get(), [](void*, const char*, int, std::uint64_t, const char*, va_list) {}, nullptr);
  return std::ranges::any_of(keys, [&](const Json& key) {
    // jose notices only those mismatches in which the token's algorithm sorts first.
    const bool is_for_it = member(key, "alg").is_null() || member(key, "alg") == algorithm;
    return key.is_object() && is_for_it &&
           jose_jws_ver(settings.get(), message.get(), nullptr, for_jose(key).get(), true);
  });
}

/// A claim that is one value or a list of them.
bool names(const Json& claim, const std::string& value) {
  return claim.is_array() ? std::ranges::find(claim, Json(value)) != claim.end() : claim == value;
}

bool grants(const Json& claim, const std::string& scope) {
  return claim.is_string()
             ? (' ' + claim.get<std::string>() + ' ').find(' ' + scope + ' ') != std::string::npos
             : names(claim, scope);
}

}  // namespace

Outcome<Caller> TokenVerifier::verify(std::string_view token) {
  if (std::ranges::count(token, '.') != 2) return refused("is neither an API key nor a signed JWT");
  const std::size_t first_dot = token.find('.');
  const std::size_t last_dot = token.rfind('.');
  const std::string_view header_text = token.substr(0, first_dot);
  const std::string_view claims_text = token.substr(first_dot + 1, last_dot - first_dot - 1);

  const Json header = decoded(header_text);
  const auto is_its_algorithm = [&](const char* name) { return member(header, "alg") == name; };
  if (std::ranges::none_of(kAlgorithms, is_its_algorithm) || header.contains("crit")) {
    return refused("must be signed with RSA or ECDSA, and have no critical extensions");
  }
  const Outcome<Json> keys = keys_.find(member(header, "kid"));
  if (const auto* failure = std::get_if<Failure>(&keys)) return *failure;
  const Json signature{
      {"protected", header_text}, {"payload", claims_text}, {"signature", token.substr(last_dot + 1)}};
  if (!is_signed_by_one_of(signature, member(header, "alg"), std::get<Json>(keys)))
    return refused("is not signed by the issuer");
  return caller_of(decoded(claims_text));
}

Outcome<Caller> TokenVerifier::caller_of(const Json& claims) const {
  const auto now = static_cast<double>(clock_().time_since_epoch().count());
  const Json& expiry = member(claims, "exp");
  const Json& start = member(claims, "nbf");
  const Json& subject = member(claims, "sub");
  if (member(claims, "iss") != rules_.issuer) return refused("is from another issuer");
  if (std::ranges::none_of(rules_.audiences,
                           [&](const auto& ours) { return names(member(claims, "aud"), ours); }))
    return refused("is for another audience: it must name " + rules_.audiences.front());
  if (!expiry.is_number() || expiry.get<double>() <= now) return refused("has expired, or names no expiry");
  if (!start.is_null() && (!start.is_number() || start.get<double>() > now + kClockSkewSeconds))
    return refused("is not valid yet");
  if (!subject.is_string() || subject.get_ref<const std::string&>().empty())
    return refused("names no subject");
  // RFC 9068 says scope; Microsoft's and Okta's issuers say scp.
  if (!grants(member(claims, "scope"), rules_.scope) && !grants(member(claims, "scp"), rules_.scope)) {
    return Failure{Failure::Code::kInsufficientScope, "The token lacks the scope " + rules_.scope + "."};
  }
  // A subject is often an e-mail address, which neither the store nor the log should hold.
  const std::string owner = "oauth:" + sha256_of(rules_.issuer + '\n' + subject.get<std::string>());
  return Caller{.proof = Caller::Proof::kToken, .owner = owner, .name = owner};
}

}  // namespace idlens::server
