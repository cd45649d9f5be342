#include "server/json_parser.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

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
