// What check digits may settle and what they may not, on probabilities made by hand.
#include "ocr/zone/choose_text.h"

#include <gtest/gtest.h>

#include "tests/ocr/fixtures.h"

namespace idlens::ocr {
namespace {

const mrz::Lines kPrinted = {"P<UTOVARNELL<<ODILE<MARGIT<<<<<<<<<<<<<<<<<<",
                             "Q47T209184UTO8103170F3108099KX55120<<<<<<<48"};

class ChooseText : public testing::Test {
 protected:
  ChooseText() {
    for (const std::string& line : kPrinted) {
      SightedRow& row = cells_.emplace_back(line.size());
      for (std::size_t column = 0; column < line.size(); ++column) {
        row[column].in_frame = true;
        row[column].probability[kAlphabet.find(line[column])] = 1;
      }
    }
  }

  /// Gives this share of a cell's probability to another class.
  void confuse(int line, int column, std::size_t other, float share) {
    cells_[line][column].probability[kAlphabet.find(kPrinted[line][column])] -= share;
    cells_[line][column].probability[other] += share;
  }

  ChosenText choose() { return choose_text(*mrz::identify_layout(kPrinted), cells_, kToday); }

 private:
  std::vector<SightedRow> cells_;
};

TEST_F(ChooseText, AClearZoneHasNoDoubt) {
  EXPECT_EQ(choose().lines, kPrinted);
  EXPECT_LT(choose().doubt, 1e-6);
}

TEST_F(ChooseText, ACheckDigitSettlesACharacterThatCouldBeEither) {
  confuse(1, 13, kAlphabet.find('3'), 0.6F);
  EXPECT_EQ(choose().lines, kPrinted);
}

TEST_F(ChooseText, ACheckDigitDoesNotOverruleAClearCharacter) {
  confuse(1, 13, kAlphabet.find('3'), 0.9999F);
  EXPECT_EQ(choose().lines[1][13], '3');
}

TEST_F(ChooseText, ASlightDoubtInANameIsEnoughToWithholdPassed) {
  confuse(0, 8, kAlphabet.find('M'), 0.003F);
  EXPECT_GT(choose().doubt, kMostDoubt);
}

TEST_F(ChooseText, DoubtInANameStays) {
  confuse(0, 20, kAlphabet.find('N'), 0.1F);
  EXPECT_NEAR(choose().doubt, 0.12, 1e-3);
  EXPECT_NEAR(choose().doubts[0][20], 0.12, 1e-3);
  EXPECT_LT(choose().doubts[0][19], 1e-6);
}

TEST_F(ChooseText, DoubtBetweenCharactersThatEveryCheckConfusesStays) {
  confuse(1, 7, kAlphabet.find('L'), 0.3F);
  EXPECT_GT(choose().doubt, 0.05);
}

TEST_F(ChooseText, TwoDoubtsThatCancelUnderTheChecksStay) {
  confuse(1, 1, kAlphabet.find('5'), 0.4F);
  confuse(1, 4, kAlphabet.find('1'), 0.4F);
  EXPECT_GT(choose().doubt, 0.25);
}

TEST_F(ChooseText, TheFieldTellsZeroFromO) {
  confuse(0, 14, kAlphabet.find('0'), 0.99F);
  confuse(1, 15, kAlphabet.find('O'), 0.99F);
  EXPECT_EQ(choose().lines, kPrinted);
  EXPECT_LT(choose().doubt, kMostDoubt);
}

TEST_F(ChooseText, AnUnmistakableOAmongDigitsStands) {
  confuse(1, 15, kAlphabet.find('O'), 1);
  EXPECT_EQ(choose().lines[1][15], 'O');
}

TEST_F(ChooseText, ACoveredCharacterIsNotFilledInFromItsCheckDigit) {
  confuse(1, 14, kOther, 0.99F);
  EXPECT_EQ(choose().lines[1][14], mrz::kUnread);
  EXPECT_GE(choose().doubt, 1);
}

}  // namespace
}  // namespace idlens::ocr
