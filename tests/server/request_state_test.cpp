#include "server/mcp/request_state.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "server/base64.h"

namespace idlens::server::mcp {
namespace {

using ::testing::HasSubstr;

class RequestStateTest : public ::testing::Test {
 protected:
  [[nodiscard]] bool opens(std::string_view candidate, std::string_view tool, const Json& with) const {
    return std::holds_alternative<Json>(sealer.open(candidate, tool, with));
  }

  std::chrono::sys_seconds now{};
  RequestStateSealer sealer{storage::Key::random(), [this] { return now; }};
  Json arguments{{"a", "1"}, {"b", 2}};
  std::string token = sealer.seal("secret.jpg", "tool", arguments);
};

TEST_F(RequestStateTest, HidesTheStateAndGivesItBackUntilItExpires) {
  EXPECT_EQ(decode_base64(token).value().find("secret"), std::string::npos);
  now += kRequestStateLifetime - std::chrono::seconds(1);
  EXPECT_EQ(std::get<Json>(sealer.open(token, "tool", arguments)), "secret.jpg");
  now += std::chrono::seconds(1);
  EXPECT_THAT(std::get<Failure>(sealer.open(token, "tool", arguments)).message, HasSubstr("expired"));
}

TEST_F(RequestStateTest, IsBoundToTheToolAndTheArgumentsButNotTheirOrder) {
  EXPECT_TRUE(opens(token, "tool", Json::parse(R"({"b": 2, "a": "1"})")));
  EXPECT_FALSE(opens(token, "tool", Json::parse(R"({"b": 2, "a": 1})")));
  EXPECT_FALSE(opens(token, "other", arguments));
}

TEST_F(RequestStateTest, AnyChangedCharacterAndAnyCutIsRefused) {
  for (std::size_t at = 0; at < token.size(); ++at) {
    std::string altered = token;
    ++altered[at];
    EXPECT_FALSE(opens(altered, "tool", arguments)) << at;
    EXPECT_FALSE(opens(token.substr(0, at), "tool", arguments)) << at;
  }
}

}  // namespace
}  // namespace idlens::server::mcp
