#include "server/cli/csv.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

namespace idlens::server {
namespace {

TEST(Csv, OrdinaryValuesAreLeftAlone) {
  for (const char* text :
       {"", "MÜLLER", "O'NEILL-DAY", "Q47T20918", "E1234567", "123456789", "1981-03-17", "1980-XX-XX"})
    EXPECT_EQ(csv_cell(text), text);
}

TEST(Csv, FormulasAndFragileNumbersAreMarkedAsText) {
  for (const std::string text : {"=1+1", "+1", "-A1", "@SUM(A1)", "  =1", "＝1", "012345678", "123456789012",
                                 "12E345", "12-05", "1/2", "12 345"})
    EXPECT_EQ(csv_cell(text), '\'' + text);
}

TEST(Csv, SeparatorsAndQuotesAreQuoted) {
  EXPECT_EQ(csv_cell("1 \"OLD\" LANE, ELY"), "\"1 \"\"OLD\"\" LANE, ELY\"");
  EXPECT_EQ(csv_cell("a;=1"), "\"a;'=1\"");
}

TEST(Csv, NoTextBreaksARowOrOpensAFormula) {
  constexpr std::string_view kAwkward = "=+-@\",; \t\r\n'1A";
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text(random() % 6, ' ');
    for (char& character : text) character = kAwkward[random() % kAwkward.size()];
    ASSERT_THAT(csv_cell(text), testing::MatchesRegex("[^\",\t\r\n]*|\"([^\"\t\r\n]|\"\")*\""));
    ASSERT_THAT(csv_cell(text), testing::Not(testing::ContainsRegex("(^|;)[\" ]*[-=+@]")));
  }
}

TEST(Csv, ARowHoldsOnlyFieldsOfHighConfidence) {
  const std::string row = csv_row(OrderedJson::parse(R"({
    "file": "a.jpg", "meta": {"status": "recognized"}, "retake": null,
    "fields": [{"name": "personal_number", "value": "0070", "confidence": "high"},
               {"name": "address", "value": "ELY", "confidence": "low"}]})"),
                                  {Action::kCheck, "By eye."});
  EXPECT_THAT(row, testing::MatchesRegex("a.jpg,check,By eye.,recognized,+'0070,+\r\n"));
}

}  // namespace
}  // namespace idlens::server
