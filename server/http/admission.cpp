#include "server/http/admission.h"

#include "server/any_case.h"
#include "server/http/loopback.h"
#include "server/http/url.h"

namespace idlens::server::http {
namespace {

Failure not_from_here() {
  return {Failure::Code::kForbidden,
          "This server has no API keys, so it answers its own machine only: the Host header must name "
          "localhost or a loopback address, and no proxy may forward for another."};
}

}  // namespace

std::string credential_of(const HeaderSource& header) {
  if (auto key = header("X-Doc-Cheap-Api-Key"); key && !key->empty()) return std::move(*key);
  constexpr std::string_view kScheme = "Bearer ";
  const std::string value = header("Authorization").value_or("");
  if (!starts_in_any_case(value, kScheme)) return "";
  return value.substr(std::min(value.find_first_not_of(' ', kScheme.size()), value.size()));
}

bool comes_from_this_machine(const HeaderSource& header) {
  return is_loopback_host(header("Host").value_or("")) && !header("Forwarded") &&
         is_loopback_address(header("X-Forwarded-For").value_or("localhost")) &&
         is_loopback_address(header("X-Real-IP").value_or("localhost"));
}

std::string Admission::site(const HeaderSource& header) const {
  if (!public_url.empty()) return public_url;
  // What the client called us is right even through a tunnel, or when we are bound to every address.
  const std::string scheme = own_url.substr(0, own_url.find("//") + 2);
  return origin_of(scheme + header("Host").value_or("")).value_or(own_url);
}

std::optional<Failure> Admission::check_source(const HeaderSource& header) const {
  if (!comes_from_this_machine(header)) {
    const Outcome<Caller> stranger = authenticate("");
    if (std::holds_alternative<Caller>(stranger)) return not_from_here();
  }
  const std::optional<std::string> origin = header("Origin");
  if (!origin) return std::nullopt;
  // On loopback, a Host that is not loopback is a name that somebody else has pointed at us.
  const bool has_own_name = !public_url.empty() || !is_loopback_origin(own_url);
  if (is_loopback_origin(*origin) || (has_own_name && origin == site(header))) return std::nullopt;
  return Failure{Failure::Code::kForbidden,
                 "This Origin is not allowed: only the server's own pages may call. Behind a proxy, the "
                 "server needs --public-url."};
}

Outcome<Caller> Admission::identify(const HeaderSource& header) const {
  Outcome<Caller> outcome = authenticate(credential_of(header));
  auto* caller = std::get_if<Caller>(&outcome);
  if (caller == nullptr) return outcome;
  if (caller->is_anonymous() && !comes_from_this_machine(header)) return not_from_here();
  caller->site = site(header);
  return outcome;
}

std::string Admission::challenge_for(const Failure& failure, const HeaderSource& header) const {
  const std::string common = R"(Bearer realm="idlens")" + challenge;
  if (failure.code == Failure::Code::kInsufficientScope) return common + R"(, error="insufficient_scope")";
  if (failure.code != Failure::Code::kUnauthorized) return "";
  return credential_of(header).empty() ? common : common + R"(, error="invalid_token")";
}

}  // namespace idlens::server::http
