#include "server/scan/result.h"

#include "tests/server/faces.h"

namespace idlens::server::test {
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

  OrderedJson result(Verdict verdict) {
    reading.verdict = verdict;
    if (verdict != Verdict::kAbsent && verdict != Verdict::kUnsupported) {
      reading.document = mrz::interpret(*mrz::identify_layout(reading.lines), reading.lines, day_of(kNow));
    } else {
      reading.document.reset();
    }
    return scan({FoundFace{{.zone = reading}}});
  }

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
  const OrderedJson made = result(Verdict::kPassed);
  EXPECT_EQ(made["authenticity"]["overall"], "warn");
  EXPECT_EQ(check(made, "unknown_state"), "warn");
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

TEST(ZonelessResultTest, ACardIsRecognizedByItsPrintOrItsBarcode) {
  OrderedJson made =
      scan({with_print(card_print({medium("sex", "M"), high("nationality", "DEUTSCH")}), "id_card")});
  EXPECT_EQ(
      to_text({made["meta"]["status"], made["meta"]["confidence"], made["mrz"]["status"], made["retake"]}),
      R"(["recognized","medium","absent",null])");
  EXPECT_EQ(made["document"]["kind"], "id_card");
  EXPECT_EQ(made["holder"], OrderedJson::parse(R"({
    "surname": "Kröbling", "given_names": "Jörn-Peter", "full_name": "Jörn-Peter Kröbling",
    "birth_date": "1976-11-02", "sex": null, "nationality": null, "age": 50})"));

  made = scan({licence_barcode()});
  EXPECT_EQ(made["meta"]["confidence"], "high");
  EXPECT_EQ(made["document"]["country"], "USA");
}

TEST(ZonelessResultTest, OtherPapersGiveNoFields) {
  const ocr::ReadField name = high("full_name", "J KROBLING");
  const ocr::ReadField number = high("document_number", "5500000000000004");
  const ocr::ReadField issued = high("issue_date", "2024-01-31");
  FoundFace receipt = with_print({number, issued, high("address", "1 MARKET ROW")});
  receipt.sides_cutting_print = {ocr::Side::kTop};
  const FoundFace bank_card =
      with_print({name, number, issued, high("expiry_date", "2029-01-31"), low("birth_date", "2024-01-31")});
  const FoundFace medical_letter =
      with_print({name, number, issued, high("birth_date", "1976-11-02"), high("sex", "M")});
  const FoundFace newspaper = with_print({issued}, "passport");
  for (const FoundFace& paper : {receipt, bank_card, medical_letter, newspaper}) {
    const OrderedJson made = scan({paper});
    EXPECT_EQ(to_text({made["meta"]["status"], made["fields"], made["document"]["kind"], made["retake"]}),
              R"(["no_document_found",[],null,null])");
  }
}

TEST(ZonelessResultTest, BlurCallsForARetakeOnlyWhenTooLittleWasRead) {
  FoundFace face = card_front();
  face.zone.quality_issues = {QualityIssue::kBlur};
  EXPECT_EQ(scan({face})["retake"], nullptr);
  EXPECT_EQ(scan({face})["quality"]["overall"], "warn");
  face.print = {medium("birth_date", "1976-11-02"), medium("expiry_date", "2032-04-18"),
                low("surname", "Kr")};
  EXPECT_EQ(scan({face})["meta"]["status"], "unreadable");
  EXPECT_EQ(scan({face})["retake"]["reason"], "blur");
}

TEST(ZonelessResultTest, PrintThatWasTakenForAZoneIsNoZone) {
  const auto with_doubtful_zone = [](const char* name_line) {
    FoundFace face = with_zone(
        {"IDENT1TYCARD<<1<<<<<<<<<<<<<<<", "1111111M1111111<<<<<<<<<<<<<<1", name_line}, card_print());
    face.zone.verdict = Verdict::kUncertain;
    face.zone.doubt = face.zone.placement_doubt = 1;
    face.zone.quality_issues = {QualityIssue::kTooSmall};
    const OrderedJson made = scan({face});
    return to_text({made["meta"]["status"], made["mrz"]["status"], made["retake"].is_null()});
  };
  EXPECT_EQ(with_doubtful_zone("REPUBLIC<<K<<<<<<<<<<<<<<<<<<<"), R"(["recognized","absent",true])");
  EXPECT_EQ(with_doubtful_zone("KROEBLING<<K<<<<<<<<<<<<<<<<<<"), R"(["unreadable","failed",false])");
}

TEST(RetakeTest, CutPrintCallsForARetakeOfItsOwnImage) {
  FoundFace back = card_back();
  back.sides_cutting_print = {ocr::Side::kTop};
  const OrderedJson made = scan_sides(card_front(), back);
  EXPECT_EQ(made["mrz"]["status"], "passed");
  EXPECT_EQ(to_text({made["retake"]["reason"], made["retake"]["sides"], made["retake"]["image"]}),
            R"(["cropped",["top"],"back"])");
  EXPECT_THAT(made["retake"]["message"].get<std::string>(), ::testing::StartsWith("Back image: "));
}

TEST(RetakeTest, ASideTooDarkToReadCallsForOneButAnEmptyPageDoesNot) {
  FoundFace dark;
  dark.zone.quality_issues = {QualityIssue::kDark};
  EXPECT_EQ(scan_sides(dark, card_back())["retake"]["image"], "front");
  EXPECT_EQ(scan_sides(dark, card_back(), ocr::Mode::kZone)["retake"], nullptr);
  EXPECT_EQ(scan_pages({dark, card_back()})["retake"], nullptr);
}

}  // namespace
}  // namespace idlens::server::test
