// Every row of fixtures/text_cases.jsonl.
#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "tests/mrz/specimens.h"

namespace idlens::mrz::test {
namespace {

/// A row's "error" says in words what the message must name; this is the same as a pattern.
const std::map<std::string, std::string> kMessages{
    {"error-first-line-only", "a line is missing: one line of 44 .*two needed"},
    {"error-line-cut-off", "line 2 .*24 characters found, 44 expected"},
    {"error-masked-characters", "the character \\* at line 2, position 3 "},
    {"error-no-mrz", "no machine readable zone found"},
};

void expect_fields(const ParsedText& parsed, const nlohmann::json& expected) {
  for (const auto& [name, value] : expected.items()) {
    if (name == "layout") {
      EXPECT_EQ(parsed.document.layout->name, value.get<std::string>());
    } else if (name == "valid") {
      EXPECT_EQ(parsed.document.checks_pass(), value.get<bool>());
    } else {
      EXPECT_EQ(parsed.document.value(name), value.get<std::string>()) << name;
    }
  }
}

TEST(TextCases, EveryRowGivesItsFieldsOrItsError) {
  std::ifstream file(IDLENS_FIXTURES "/text_cases.jsonl");
  int rows = 0;
  for (std::string line; std::getline(file, line); ++rows) {
    const auto row = nlohmann::json::parse(line);
    const auto id = row.at("id").get<std::string>();
    SCOPED_TRACE(id);
    const auto result = parse_text(row.at("text").get<std::string>(), kToday);
    if (const auto* error = std::get_if<TextError>(&result)) {
      ASSERT_TRUE(row.at("expect").contains("error")) << error->message;
      EXPECT_THAT(error->message, testing::ContainsRegex(kMessages.at(id)));
      continue;
    }
    const auto& parsed = std::get<ParsedText>(result);
    expect_fields(parsed, row.at("expect"));
    if (!id.starts_with("paste-")) {
      EXPECT_EQ(parsed.corrections.empty(), !id.starts_with("repair-"));
    }
  }
  EXPECT_GE(rows, 55);
}

}  // namespace
}  // namespace idlens::mrz::test
