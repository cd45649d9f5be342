// A doubtful cell beside the sure ones of its zone, on a strip that the test draws.
#include "ocr/zone/compare_shapes.h"

#include <gtest/gtest.h>

#include <opencv2/imgproc.hpp>

namespace idlens::ocr {
namespace {

constexpr float kDoubt = 0.004F;

/// The line's first cell is read as M, with a slight chance of N. Gives that chance after the comparison.
float chance_of_n(const std::string& printed) {
  cv::Mat1b strip(kCellHeight, static_cast<int>(printed.size()) * kCellWidth, 200);
  ChosenText text{{'M' + printed.substr(1)}, {std::vector<float>(printed.size())}};
  std::vector<SightedRow> lines(1, SightedRow(printed.size()));
  for (int column = 0; column < std::ssize(printed); ++column) {
    cv::putText(strip, {printed[column]}, {column * kCellWidth, 19}, cv::FONT_HERSHEY_SIMPLEX, 0.65, 40, 2);
    lines[0][column].probability[kAlphabet.find(text.lines[0][column])] = 1;
  }
  cv::Mat1b noise(strip.size());
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 50);
  strip += noise;
  auto& first = lines[0][0].probability;
  first[kAlphabet.find('M')] = 1 - kDoubt;
  first[kAlphabet.find('N')] = text.doubts[0][0] = kDoubt;

  compare_shapes({&strip, 1}, text, lines);
  EXPECT_NEAR(first[kAlphabet.find('M')] + first[kAlphabet.find('N')], 1, 1e-5);
  return first[kAlphabet.find('N')];
}

TEST(CompareShapes, ACellThatLooksLikeItsRivalIsInMoreDoubt) {
  EXPECT_GT(chance_of_n("NAMANAMANA"), 5 * kDoubt);
}

TEST(CompareShapes, ACellThatLooksLikeItsOwnKindIsInLess) {
  EXPECT_LT(chance_of_n("MAMANAMANA"), kDoubt / 5);
}

TEST(CompareShapes, ACellUnlikeItsOwnKindIsInMoreDoubtWithNoRivalToSee) {
  EXPECT_GT(chance_of_n("NAMAMA"), 2 * kDoubt);
}

TEST(CompareShapes, NothingChangesWithNothingToCompare) {
  EXPECT_FLOAT_EQ(chance_of_n("NABAB"), kDoubt);
  EXPECT_FLOAT_EQ(chance_of_n("NAMB"), kDoubt);
}

}  // namespace
}  // namespace idlens::ocr
