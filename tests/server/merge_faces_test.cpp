#include <algorithm>
#include <random>

#include "tests/server/faces.h"

namespace idlens::server::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

const Card kStranger{.name = "AMSEL<<VERA", .number = "T5N1X90KP", .birth = "880315", .expiry = "300101"};
const Fields kStrangersPrint{
    high("surname", "Amsel"),         high("given_names", "Vera"),      high("document_number", "T5N1X90KP"),
    high("birth_date", "1988-03-15"), high("issue_date", "2020-01-02"), high("expiry_date", "2030-01-01")};

/// The relation of the one face that was left out, or "merged".
std::string relation_in(const OrderedJson& result) {
  const OrderedJson& others = result["other_documents"];
  EXPECT_LE(others.size(), 1);
  return others.empty() ? "merged" : others[0]["relation"].get<std::string>();
}

TEST(MergeFacesTest, TwoSidesMakeOneResultAndEachFieldSaysWhereItIs) {
  const OrderedJson made = scan_sides(card_front(), card_back());
  EXPECT_EQ(made["mrz"]["status"], "passed");
  EXPECT_EQ(made["holder"]["surname"], "Kröbling");
  EXPECT_EQ(made["document"]["issue_date"], "2022-04-19");
  EXPECT_EQ(check(made, "sides_match"), "pass");
  for (const OrderedJson& field : made["fields"]) {
    EXPECT_EQ(field["image"], field["source"] == "mrz" ? "back" : "front");
  }
  const OrderedJson paged = scan_pages({{}, card_back(), card_front()});
  for (const OrderedJson& field : paged["fields"]) EXPECT_EQ(field["page"], field["source"] == "mrz" ? 2 : 3);
}

TEST(MergeFacesTest, AStrangersFrontIsAConflictAndGivesNoValue) {
  const OrderedJson made = scan_sides(card_front(kStrangersPrint), card_back());
  EXPECT_EQ(made["mrz"]["reason"], "conflict");
  EXPECT_EQ(check(made, "sides_match"), "fail");
  EXPECT_EQ(relation_in(made), "other_holder");
  EXPECT_EQ(made["other_documents"][0]["image"], "front");
  EXPECT_THAT(to_text(made), Not(::testing::AnyOf(HasSubstr("Amsel"), HasSubstr("2020-01-02"))));
}

TEST(MergeFacesTest, AnotherDocumentOnAnotherPageIsReportedButIsNoConflict) {
  FoundFace stranger = card_back(kStranger);
  for (auto& line : stranger.zone.cells) {
    for (ocr::Cell& cell : line) cell.box = {{{10, 20}, {90, 22}, {90, 40}, {10, 38}}};
  }
  const OrderedJson made = scan_pages({card_back(), stranger});
  EXPECT_EQ(made["mrz"]["status"], "passed");
  EXPECT_EQ(check(made, "single_document"), "warn");
  EXPECT_EQ(made["other_documents"], OrderedJson::parse(R"([{
    "relation": "other_holder", "kind": "id_card",
    "differs_in": ["surname", "given_names", "birth_date", "document_number", "expiry_date"],
    "box": [[10, 20], [90, 20], [90, 40], [10, 40]], "image": "front", "page": 2}])"));
}

TEST(MergeFacesTest, OnePersonsTwoDocumentsStayApart) {
  const auto beside_the_card = [](const FoundFace& face) {
    return relation_in(scan_pages({card_back(), face}));
  };
  EXPECT_EQ(beside_the_card(card_back({.number = "L8R2Y47MD"})), "other_document");
  EXPECT_EQ(beside_the_card(card_back({.expiry = "220418"})), "other_document");
  EXPECT_EQ(beside_the_card(card_back({.code_and_state = "IRAUT"})), "other_document");
  EXPECT_EQ(beside_the_card(card_front({high("document_number", "55012345")})), "other_document");
  EXPECT_EQ(beside_the_card(with_print(card_print({high("document_number", "")}), "driver_license")),
            "unconfirmed");
  EXPECT_EQ(beside_the_card(
                card_front({medium("document_number", "55012345"), medium("expiry_date", "2035-01-01")})),
            "unconfirmed");
}

TEST(MergeFacesTest, APassportThatCarriesTheCardsNumberIsNotTheCard) {
  const FoundFace passport = with_zone(
      {"P<ESPKROEBLING<<JOERN<PETER<<<<<<<<<<<<<<<<<", "PAB1234560ESP7611027M3001019L8R2Y47MC<<<<<00"});
  EXPECT_EQ(relation_in(scan_pages({passport, card_front()})), "other_document");
}

TEST(MergeFacesTest, TwinsStayApartEvenWhenReadWeakly) {
  const FoundFace twin = card_front({medium("given_names", "Lasse"), high("document_number", "")});
  const OrderedJson made = scan_sides(twin, card_back());
  EXPECT_EQ(relation_in(made), "unconfirmed");
  EXPECT_EQ(made["mrz"]["status"], "passed");
  EXPECT_EQ(made["document"]["issue_date"], nullptr);
}

TEST(MergeFacesTest, AMisreadOrMissingNumberDoesNotKeepTwoSidesApart) {
  for (const char* number : {"L8R2Y47MG", ""}) {
    EXPECT_EQ(relation_in(scan_sides(card_front({medium("document_number", number)}), card_back())),
              "merged");
  }
}

TEST(MergeFacesTest, OneDifferenceUnderOneNumberIsOneDocumentInConflict) {
  const OrderedJson made = scan_pages({card_front({high("birth_date", "1970-11-02")}), card_back()});
  EXPECT_EQ(relation_in(made), "merged");
  EXPECT_EQ(made["mrz"]["reason"], "conflict");
}

TEST(MergeFacesTest, ASideWithNothingToCompareReachesFieldsAlone) {
  const FoundFace front = card_front({high("issue_date", "")});
  const FoundFace back = with_print({high("issue_date", "2022-04-19"), high("address", "1 MARKET ROW")});
  const OrderedJson made = scan_sides(front, back);
  EXPECT_EQ(check(made, "sides_match"), "warn");
  EXPECT_EQ(made["document"]["issue_date"], nullptr);
  EXPECT_THAT(to_text(made["fields"]), HasSubstr(R"("1 MARKET ROW","source":"print","confidence":"medium")"));
}

TEST(MergeFacesTest, TheHoldersBillOnAnotherPageIsIgnored) {
  const FoundFace bill = with_print({high("full_name", "Jörn Kröbling"), high("issue_date", "2026-12-01"),
                                     high("address", "1 MARKET ROW")});
  EXPECT_EQ(scan_pages({card_back(), bill}), scan_pages({card_back()}));
}

TEST(MergeFacesTest, AnEmptyOrRepeatedSideIsAWarning) {
  EXPECT_EQ(check(scan_sides(card_back(), {}), "sides_match"), "warn");
  EXPECT_EQ(check(scan_sides(card_back(), card_back()), "sides_match"), "warn");
  EXPECT_EQ(check(scan_sides({}, card_back(), ocr::Mode::kZone), "sides_match"), "");
}

TEST(MergeFacesTest, TheSharperOfTwoPhotosOfAZoneIsGiven) {
  FoundFace blurred = card_back();
  blurred.zone.verdict = ocr::Verdict::kUncertain;
  blurred.zone.doubt = blurred.zone.cells[2][1].doubt = 0.5F;
  blurred.zone.quality_issues = {ocr::QualityIssue::kBlur};
  const OrderedJson made = scan_pages({blurred, card_back()});
  EXPECT_EQ(to_text({made["mrz"]["status"], made["retake"], made["other_documents"]}),
            R"(["passed",null,[]])");
}

TEST(MergeFacesTest, TwoPeopleNeverMixWhateverIsReadAndInWhateverOrder) {
  std::mt19937 random(5);
  const auto partly_read = [&](Fields print) {
    std::erase_if(print, [&](const ocr::ReadField&) { return random() % 3 == 0; });
    for (ocr::ReadField& field : print) field.confidence = static_cast<ocr::Confidence>(random() % 3);
    return with_print(print, "id_card");
  };
  const auto is_from = [](const Fields& print, const OrderedJson& result) {
    const std::string sure = to_text({result["document"], result["holder"]});
    return std::ranges::any_of(
        print, [&](const auto& field) { return sure.find(field.value) != std::string::npos; });
  };
  for (int round = 0; round < 100; ++round) {
    std::vector faces{partly_read(card_print()), partly_read(kStrangersPrint), card_back(),
                      card_back(kStranger)};
    std::ranges::shuffle(faces, random);
    faces.resize(2 + random() % 3);
    const OrderedJson made = scan_pages(faces);
    EXPECT_FALSE(is_from(card_print(), made) && is_from(kStrangersPrint, made)) << made;
  }
}

}  // namespace
}  // namespace idlens::server::test
