// Sealed requestState. The input's lines are a scope, arguments, another scope, other arguments and a state,
// and then edits to the token, of three bytes each.
#include <nlohmann/json.hpp>
#include <string>

#include "server/json_parser.h"
#include "server/mcp/request_state.h"
#include "tests/fuzz/fuzz.h"

namespace idlens::fuzz {
namespace {

using namespace server;

/// Null for a line that is not JSON.
Json take_json(std::string_view& input) {
  const Outcome<Json> parsed = parse_json(std::string(take_until('\n', input)));
  return std::holds_alternative<Json>(parsed) ? std::get<Json>(parsed) : Json();
}

std::string edited(std::string token, std::string_view edits) {
  for (; edits.size() >= 3; edits.remove_prefix(3)) {
    const std::size_t at = token.size() - static_cast<unsigned char>(edits[1]) % (token.size() + 1);
    const auto kind = static_cast<unsigned char>(edits[0]) % 4;
    if (kind == 0) token.insert(at, 1, edits[2]);
    if (kind == 1) token.erase(at, static_cast<unsigned char>(edits[2]));
    if (kind == 2) token.replace(at, 1, 1, edits[2]);
    if (kind == 3 && at < token.size()) token[at] = static_cast<char>(token[at] ^ edits[2]);
  }
  return token;
}

bool is_refused(const Outcome<Json>& outcome) { return std::holds_alternative<Failure>(outcome); }

}  // namespace

void test_input(std::string_view input) {
  static const storage::Key key = storage::Key::random();
  std::chrono::sys_seconds now = std::chrono::sys_days(kToday);
  const mcp::RequestStateSealer sealer(key, [&] { return now; });
  const mcp::RequestStateSealer stranger(storage::Key::random(), [&] { return now; });
  REQUIRE(is_refused(sealer.open(input, "", nullptr)));

  const std::string_view scope = take_until('\n', input);
  const Json arguments = take_json(input);
  const std::string_view other_scope = take_until('\n', input);
  const Json other_arguments = take_json(input);
  const Json state = take_json(input);
  const std::string token = sealer.seal(state, scope, arguments);
  const std::string altered = edited(token, input);

  REQUIRE(std::get<Json>(sealer.open(token, scope, arguments)).dump() == state.dump());
  REQUIRE(is_refused(sealer.open(altered, scope, arguments)) == (altered != token));
  const bool is_same_call = scope == other_scope && arguments.dump() == other_arguments.dump();
  REQUIRE(is_refused(sealer.open(token, other_scope, other_arguments)) != is_same_call);
  REQUIRE(is_refused(stranger.open(token, scope, arguments)));
  now += mcp::kRequestStateLifetime;
  REQUIRE(is_refused(sealer.open(token, scope, arguments)));
}

}  // namespace idlens::fuzz
