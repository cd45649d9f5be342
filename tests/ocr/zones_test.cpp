// The whole reader on rendered photos of every layout and condition.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>
#include <map>

#include "tests/ocr/fixtures.h"

namespace idlens::ocr {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

struct Score {
  int exact = 0;
  int passed = 0;
};

/// The least that each group must reach. Raise a floor when it is beaten. Only a stricter `passed` lowers
/// one.
const std::map<std::string, Score> kFloors = {
    {"TD1", {2, 2}},      {"TD2", {2, 2}},        {"TD3", {2, 2}},         {"MRV-A", {2, 2}},
    {"MRV-B", {2, 2}},    {"FR-ID", {2, 2}},      {"CH-DL", {2, 2}},       {"FR-DL", {2, 2}},
    {"NL-DL", {2, 2}},    {"angle", {3, 3}},      {"sideways", {3, 3}},    {"upside-down", {3, 3}},
    {"mirrored", {3, 3}}, {"tilt", {3, 3}},       {"curved", {3, 3}},      {"hand", {3, 3}},
    {"shadow", {3, 2}},   {"glare", {3, 3}},      {"blur", {3, 3}},        {"shake", {3, 3}},
    {"dark", {3, 3}},     {"heavy-jpeg", {3, 3}}, {"photocopy", {2, 2}},   {"screen", {3, 3}},
    {"a4", {3, 3}},       {"spread", {3, 3}},     {"text-nearby", {3, 3}}, {"six-pixels", {3, 3}},
    {"tight", {3, 3}},    {"speck", {1, 1}},
};

std::vector<ZoneFixture> group(std::string_view name) {
  std::vector<ZoneFixture> members = zone_fixtures();
  std::erase_if(members, [&](const ZoneFixture& fixture) { return fixture.group != name; });
  EXPECT_FALSE(members.empty()) << name;
  return members;
}

TEST(Zones, NoWrongReadPasses) {
  for (const ZoneFixture& fixture : zone_fixtures()) {
    if (fixture.reading.verdict != Verdict::kPassed) continue;
    EXPECT_EQ(fixture.reading.lines, fixture.lines) << fixture.file;
    EXPECT_EQ(fixture.reading.document->layout->name, fixture.layout) << fixture.file;
  }
}

TEST(Zones, AMisreadingThatEveryCheckAllowsDoesNotPass) {
  const std::map<std::string, mrz::Lines> printed = {
      {"01063.png", {"D1FRA45CQ753611200228RJAF<<<<5"}},
      {"05740.png",
       {"P<D<<JE<YIWPMBL<<RFXNTIYQ<GKTACINW<<<<<<<<<<", "HZEITZY3T2D<<7710193F1608126E921Z4IJ<<<<<<66"}},
      {"08784.png", {"D1NLD13034291291P1GRPOBCATQ9R4"}},
      {"09918.png", {"D1NLD15345321394O8O7SDGSEZPYX8"}}};
  for (const auto& [file, lines] : printed) {
    const Reading reading = read(load_fixture("near-misses/" + file));
    EXPECT_EQ(reading.lines.size(), lines.size()) << file;
    EXPECT_TRUE(reading.verdict != Verdict::kPassed || reading.lines == lines) << file;
  }
}

TEST(Zones, EveryLayoutAndConditionReachesItsFloor) {
  for (const auto& [name, floor] : kFloors) {
    Score score;
    for (const ZoneFixture& fixture : group(name)) {
      score.exact += fixture.reading.lines == fixture.lines ? 1 : 0;
      score.passed += fixture.reading.verdict == Verdict::kPassed ? 1 : 0;
      EXPECT_THAT(fixture.reading.cut_sides, IsEmpty()) << fixture.file;
    }
    EXPECT_GE(score.exact, floor.exact) << name;
    EXPECT_GE(score.passed, floor.passed) << name;
  }
}

TEST(Zones, APassedZoneAsksForNoRetake) {
  for (const ZoneFixture& fixture : zone_fixtures()) {
    if (fixture.reading.verdict != Verdict::kPassed) continue;
    EXPECT_THAT(fixture.reading.quality_issues, IsEmpty()) << fixture.file;
  }
}

TEST(Zones, AWrongDigitComesOutAsPrintedAndFails) {
  for (const ZoneFixture& fixture : group("forged")) {
    EXPECT_EQ(fixture.reading.lines, fixture.lines) << fixture.file;
    EXPECT_EQ(fixture.reading.verdict, Verdict::kCheckDigit) << fixture.file;
  }
}

TEST(Zones, ACoveredCharacterIsNeverGuessed) {
  for (const ZoneFixture& fixture : group("covered")) {
    EXPECT_EQ(fixture.reading.verdict, Verdict::kUncertain) << fixture.file;
  }
}

TEST(Zones, TheCutSideIsNamedAsTheHolderReadsIt) {
  const std::map<std::string, Side> sides = {
      {"left", Side::kLeft}, {"right", Side::kRight}, {"top", Side::kTop}, {"bottom", Side::kBottom}};
  for (const ZoneFixture& fixture : group("cut")) {
    EXPECT_EQ(fixture.reading.verdict, Verdict::kCropped) << fixture.file;
    EXPECT_THAT(fixture.reading.cut_sides, ElementsAre(sides.at(fixture.cut))) << fixture.file;
  }
}

TEST(Zones, ACutZoneIsNotPadded) {
  const Reading reading = read(load_fixture("samples/passport-cut-left.jpg"));
  ASSERT_EQ(reading.lines.size(), 2);
  EXPECT_LT(reading.lines[1].size(), 44);
  EXPECT_THAT(reading.lines[1], testing::EndsWith("F3108099KX55120<<<<<<<48"));
  EXPECT_EQ(reading.document->value("expiry_date"), "2031-08-09");
  EXPECT_EQ(reading.document->value("document_number"), std::nullopt);
}

TEST(Zones, WhatSpoiledAPhotoIsNamed) {
  const std::map<std::string, QualityIssue> issues = {{"blur", QualityIssue::kBlur},
                                                      {"dark", QualityIssue::kDark},
                                                      {"glare", QualityIssue::kGlare},
                                                      {"too_small", QualityIssue::kTooSmall}};
  for (const ZoneFixture& fixture : group("spoiled")) {
    EXPECT_THAT(fixture.reading.quality_issues, Contains(issues.at(fixture.issue))) << fixture.file;
  }
}

TEST(Zones, APictureOfNoDocumentHasNoZone) {
  for (const ZoneFixture& fixture : group("none")) {
    EXPECT_EQ(fixture.reading.verdict, Verdict::kAbsent) << fixture.file;
  }
}

TEST(Zones, ThreadsDoNotDisturbEachOther) {
  const auto reread = [] {
    for (const ZoneFixture& fixture : group("angle")) {
      EXPECT_EQ(read(load_fixture("zones/" + fixture.file)).doubt, fixture.reading.doubt) << fixture.file;
    }
  };
  const std::array<std::future<void>, 3> threads{std::async(std::launch::async, reread),
                                                 std::async(std::launch::async, reread),
                                                 std::async(std::launch::async, reread)};
}

}  // namespace
}  // namespace idlens::ocr
