#include "server/scan/result.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "server/mcp/object_schema.h"
#include "server/scan/result_schema.h"

namespace idlens::server {
namespace {

using ocr::QualityIssue;
using ocr::Verdict;
using ::testing::HasSubstr;

class ResultTest : public ::testing::Test {
 protected:
  ResultTest() {
    reading.lines = {"P<D<<KROEBLING<<JOERN<<<<<<<<<<<<<<<<<<<<<<<",
                     "C7K4W92TX2D<<7611027M3204186<<<<<<<<<<<<<<<6"};
    reading.cells.assign(2, std::vector<ocr::Cell>(44, {.box = {}, .doubt = 0}));
    reading.placement_doubt = 0;
  }

  /// Every result made here is also held to the published schema.
  OrderedJson result(Verdict verdict) {
    reading.verdict = verdict;
    if (verdict != Verdict::kAbsent && verdict != Verdict::kUnsupported) {
      reading.document = mrz::interpret(*mrz::identify_layout(reading.lines), reading.lines, day_of(kNow));
    } else {
      reading.document.reset();
    }
    OrderedJson made = result_of(ocr::Face{.zone = reading}, {kNow});
    EXPECT_EQ(mcp::ObjectSchema(result_schema()).find_fault(Json(made)), std::nullopt);
    return made;
  }

  static constexpr std::chrono::sys_days kNow = std::chrono::year(2027) / 1 / 1;
  ocr::Reading reading;
};

TEST_F(ResultTest, EachVerdictHasItsStatusAndReason) {
  const std::vector<std::pair<Verdict, std::string>> cases{
      {Verdict::kPassed, R"(["recognized","passed",null,"pass"])"},
      {Verdict::kCheckDigit, R"(["recognized","failed","check_digit","fail"])"},
      {Verdict::kUncertain, R"(["unreadable","failed","uncertain","not_checked"])"},
      {Verdict::kCropped, R"(["unreadable","failed","cropped","not_checked"])"},
      {Verdict::kUnsupported, R"(["unsupported_document","failed","unsupported_layout","not_checked"])"},
      {Verdict::kAbsent, R"(["no_document_found","absent",null,"not_checked"])"}};
  for (const auto& [verdict, expected] : cases) {
    const OrderedJson made = result(verdict);
    EXPECT_EQ(to_text({made["meta"]["status"], made["mrz"]["status"], made["mrz"]["reason"],
                       made["authenticity"]["overall"]}),
              expected);
  }
}

TEST_F(ResultTest, GivesTheDocumentAsOnTheDayOfTheScan) {
  const OrderedJson made = result(Verdict::kPassed);
  EXPECT_EQ(made["meta"]["created_at"], "2027-01-01T00:00:00Z");
  EXPECT_EQ(made["document"], OrderedJson::parse(R"({
    "kind": "passport", "country": "DEU", "country_name": "Germany", "issuing_state": "DEU",
    "number": "C7K4W92TX", "issue_date": null, "expiry_date": "2032-04-18", "is_expired": false,
    "days_remaining": 1934})"));
}

TEST_F(ResultTest, ADoubtfulValueIsInFieldsButNotInHolder) {
  reading.cells[0][7].doubt = 0.5F;
  const OrderedJson made = result(Verdict::kUncertain);
  EXPECT_EQ(made["holder"]["surname"], nullptr);
  EXPECT_EQ(made["holder"]["full_name"], nullptr);
  EXPECT_EQ(made["holder"]["birth_date"], "1976-11-02");
  EXPECT_THAT(to_text(made["fields"]), HasSubstr(R"("value":"KROEBLING","source":"mrz","confidence":"low")"));
}

TEST_F(ResultTest, DoubtAboutWhereANameEndsIsDoubtAboutTheName) {
  reading.cells[0][21].doubt = 0.5F;
  const OrderedJson holder = result(Verdict::kUncertain)["holder"];
  EXPECT_EQ(holder["surname"], "KROEBLING");
  EXPECT_EQ(holder["given_names"], nullptr);
}

TEST_F(ResultTest, AnOddityIsAWarning) {
  reading.lines[0].replace(2, 3, "QQQ");
  const OrderedJson authenticity = result(Verdict::kPassed)["authenticity"];
  EXPECT_EQ(authenticity["overall"], "warn");
  EXPECT_EQ(authenticity["checks"].back()["name"], "unknown_state");
}

TEST_F(ResultTest, ARetakeIsAskedOnlyForAnIssueThatSpoiledTheReading) {
  EXPECT_EQ(result(Verdict::kUncertain)["retake"], nullptr);
  reading.quality_issues = {QualityIssue::kGlare, QualityIssue::kBlur, QualityIssue::kDark,
                            QualityIssue::kTooSmall};
  EXPECT_EQ(result(Verdict::kUncertain)["retake"]["reason"], "glare");
  reading.doubt = 0.01F;
  EXPECT_EQ(result(Verdict::kUncertain)["retake"], nullptr);
  EXPECT_EQ(result(Verdict::kUncertain)["quality"]["overall"], "warn");
}

TEST_F(ResultTest, ARetakeNamesEveryCutSide) {
  reading.cut_sides = {ocr::Side::kLeft, ocr::Side::kRight, ocr::Side::kBottom};
  const OrderedJson retake = result(Verdict::kCropped)["retake"];
  EXPECT_EQ(to_text(retake["sides"]), R"(["left","right","bottom"])");
  EXPECT_THAT(retake["message"].get<std::string>(), HasSubstr("the left, right and bottom sides"));
}

}  // namespace
}  // namespace idlens::server
