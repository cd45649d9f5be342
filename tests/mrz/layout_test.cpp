#include "mrz/layout.h"

#include <gtest/gtest.h>

#include "mrz/check_digit.h"
#include "mrz/states.h"
#include "tests/mrz/specimens.h"

namespace idlens::mrz::test {
namespace {

TEST(Layouts, TablesAccountForEveryPosition) {
  for (const Layout& layout : layouts()) {
    for (int line = 0; line < std::ssize(layout.widths); ++line) {
      for (int column = 0; column < kMaxWidth; ++column) {
        bool listed = false;
        for (const FieldSpec& field : layout.fields) listed = listed || field.spans.contains(line, column);
        for (const CheckSpec& check : layout.checks) listed = listed || check.digit.contains(line, column);
        EXPECT_EQ(listed, column < layout.widths[line]) << layout.name << ' ' << line << ':' << column;
      }
    }
  }
}

TEST(Layouts, ShapeAloneIsNoZone) {
  EXPECT_EQ(identify_layout(with(kPassport, 0, 0, "CRFRA")), nullptr);
  EXPECT_EQ(identify_layout({"IDCHES0002068<8810228713010144"}), nullptr);
  EXPECT_EQ(identify_layout({"D<ESTAING<<MARIE<<<<<<<<<<<<<<"}), nullptr);
  EXPECT_EQ(identify_layout(Lines(3, "THEQUICKBROWNFOXJUMPSOVERADOGS")), nullptr);
  EXPECT_EQ(identify_layout({kPassport[0], kPassport[0]}), nullptr);
  EXPECT_EQ(identify_layout({}), nullptr);
}

TEST(Layouts, TheRestOfTheZoneDecidesAnUnreadOpening) {
  for (const Lines& lines : {kPassport, kVisa, kRussianPassport, kGermanCard}) {
    ASSERT_NE(identify_layout(lines), nullptr);
    EXPECT_EQ(identify_layout(with(with(lines, 0, 0, "??????"), 1, 0, "??????")), identify_layout(lines))
        << lines[0];
  }
}

TEST(Layouts, APassportAndAVisaWithBothEndsUnreadCannotBeToldApart) {
  EXPECT_EQ(identify_layout(with(with(kPassport, 0, 0, "?"), 1, 42, "??")), nullptr);
}

TEST(Layouts, ClassesFollowTheFields) {
  const Layout& passport = *identify_layout(kPassport);
  EXPECT_EQ(char_class_at(passport, 0, 10), CharClass::kLetter);
  EXPECT_EQ(char_class_at(passport, 1, 0), CharClass::kAlphanumeric);
  EXPECT_EQ(char_class_at(passport, 1, 9), CharClass::kDigit);
  EXPECT_EQ(char_class_at(passport, 1, 20), CharClass::kSex);
  EXPECT_EQ(char_class_at(*identify_layout(kRussianPassport), 0, 10), CharClass::kAlphanumeric);
}

TEST(CheckDigit, MatchesIcaoExamples) {
  EXPECT_EQ(check_digit("520727"), '3');
  EXPECT_EQ(check_digit("AB2134<<<"), '5');
}

TEST(States, NamesComeFromIsoAndIcao) {
  EXPECT_EQ(state_name("D"), "Germany");
  EXPECT_EQ(state_name("KOR"), "South Korea");
  EXPECT_EQ(state_name("ZWE"), "Zimbabwe");
  EXPECT_EQ(state_name("XXA"), "Stateless person");
  for (const std::string_view code : {"", "USQ", "ZZZ", "DE", "XDEU"})
    EXPECT_EQ(state_name(code), std::nullopt) << code;
}

}  // namespace
}  // namespace idlens::mrz::test
