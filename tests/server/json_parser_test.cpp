#include "server/json_parser.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

namespace idlens::server {
namespace {

bool parses(const std::string& text) { return std::holds_alternative<Json>(parse_json(text)); }

std::string nested(std::size_t depth) { return std::string(depth, '[') + "1" + std::string(depth, ']'); }

TEST(JsonParserTest, AgreesWithNlohmann) {
  for (const char* text :
       {R"({"a":[1,-2,2.5,true,null,{}],"b":"\u00e9\n\"\\","":18446744073709551615})", "7"}) {
    EXPECT_EQ(std::get<Json>(parse_json(text)).dump(), Json::parse(text).dump());
  }
}

TEST(JsonParserTest, AgreesWithNlohmannOnStringsOfEveryKindAndOnTheirFaults) {
  const std::vector<std::string> pieces{"a",    "\\n", "\\\"", "\\\\", "\\u0000", "\xC3\xA9",
                                        "\x7F", "\"",  "\\",   "\n",   "\xC3",    std::string(250, 'x')};
  std::mt19937 random(1);
  const auto string = [&] {
    std::string text = "\"";
    // Most are plain, and so most texts are valid.
    for (auto count = random() % 4; count > 0; --count)
      text += random() % 4 == 0 ? pieces[random() % pieces.size()] : random() % 2 == 0 ? "a" : pieces.back();
    return text + '"';
  };
  int valid = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text;
    for (const char mark : std::string_view("{$:$,$:[$,{$:$}],$:$}"))
      text += mark == '$' ? string() : std::string(1, mark);
    const Json expected = Json::parse(text, nullptr, false);
    const Outcome<Json> parsed = parse_borrowed_json(text);
    ASSERT_EQ(std::holds_alternative<Failure>(parsed), expected.is_discarded()) << text;
    if (expected.is_discarded()) continue;
    ASSERT_EQ(std::get<Json>(parsed), expected) << text;
    ++valid;
  }
  EXPECT_GT(valid, 500);
}

TEST(JsonParserTest, AWholeNumberIsAnIntegerHoweverItIsWritten) {
  EXPECT_EQ(std::get<Json>(parse_json("[24.0,1e2,1e300]")).dump(), "[24,100,1e+300]");
}

TEST(JsonParserTest, RefusesWhatIsNotJson) {
  for (const char* text : {"", "{", "{} {}", "\"open", "\"\\", "[1,]", "\"\xFF\"", "\"\n\""}) {
    EXPECT_FALSE(parses(text)) << text;
  }
}

TEST(JsonParserTest, TakesExactlyTheDocumentedDepth) {
  EXPECT_TRUE(parses(nested(kMaxJsonDepth)));
  EXPECT_FALSE(parses(nested(kMaxJsonDepth + 1)));
}

TEST(JsonParserTest, BoundsStructureButNotStrings) {
  std::string escapes;
  std::string numbers;
  while (numbers.size() <= kMaxJsonBytesOutsideStrings) {
    escapes += R"(\"[1,)";
    numbers += ",1";
  }
  EXPECT_TRUE(parses("\"" + escapes + "\""));
  EXPECT_FALSE(parses(R"(["ends in a backslash\\")" + numbers + "]"));
}

}  // namespace
}  // namespace idlens::server
