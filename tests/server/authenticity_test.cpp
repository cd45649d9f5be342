#include <random>

#include "tests/server/faces.h"

namespace idlens::server::test {
namespace {

const Fields kForgeries{high("surname", "Amsel"),
                        high("surname", "Kröblinger"),
                        high("given_names", "Jörn Paul"),
                        high("document_number", "L8R2Y47MG"),
                        high("birth_date", "1976-11-03"),
                        high("expiry_date", "2034-04-18"),
                        high("sex", "F")};

TEST(AuthenticityTest, AConfidentDisagreementFailsTheZoneAndNamesTheField) {
  for (const ocr::ReadField& forged : kForgeries) {
    const OrderedJson made = scan({card_back({}, card_print({forged}))});
    EXPECT_EQ(to_text({made["meta"]["status"], made["mrz"]["status"], made["mrz"]["reason"],
                       made["authenticity"]["overall"]}),
              R"(["recognized","failed","conflict","fail"])")
        << forged.value;
    EXPECT_THAT(to_text(made["authenticity"]),
                ::testing::HasSubstr("print disagree on " + std::string(forged.name) + "."));
  }
}

TEST(AuthenticityTest, AWeakReadingNeverDoes) {
  for (const ocr::ReadField& misread : kForgeries) {
    const OrderedJson doubted = scan({card_back({}, card_print({medium(misread.name, misread.value)}))});
    EXPECT_EQ(doubted["mrz"]["status"], "passed");
    EXPECT_EQ(check(doubted, "mrz_matches_print"), "warn");
    EXPECT_EQ(
        scan({card_back({}, card_print({low(misread.name, misread.value)}))})["authenticity"]["overall"],
        "pass");
  }
}

TEST(AuthenticityTest, WhatIssuersWriteInTwoWaysIsNoConflict) {
  const std::vector<std::pair<Card, Fields>> cases{
      {{}, {high("surname", "KROBLING")}},
      {{}, {high("surname", "KR0EBLING")}},
      {{}, {high("surname", "Dr. Kröbling geb. Amsel")}},
      {{}, {high("surname", "Kröbling e/v van der Meer")}},
      {{}, {high("surname", "Крёблинг")}},
      {{}, {high("surname", "克勒布林 KRÖBLING")}},
      {{}, {high("given_names", "Prof. Jörn")}},
      {{}, {high("given_names", "Jörn P.")}},
      {{}, {high("given_names", "JörnPeter")}},
      {{}, {high("surname", "Jörn Peter"), high("given_names", "Kröbling")}},
      {{}, {high("full_name", "Mr Jörn Kröbling")}},
      {{.name = "D<ARCY<<ANN"}, {high("surname", "D'Arcy")}},
      {{.name = "AHMAD<BIN<YUSOF"}, {high("surname", "Yusof"), high("given_names", "Ahmad")}},
      {{.name = "KROEBLING<SCHARFENSTEIN<<J<PET"}, {high("given_names", "Jörn Peter Maria")}},
      {{.birth = "251102"}, {high("birth_date", "1925-11-02")}},
      {{.birth = "76<<<<"}, {high("birth_date", "1976-01-01")}},
      {{.number = "AB0120345"}, {high("document_number", "AB O12-O345")}},
      {{.number = "AB0120345"}, {high("document_number", "0120345")}},
      {{.optional_data = "12345678Z"}, {high("document_number", "12345678Z")}},
      {{.code_and_state = "IDUSA"}, {high("document_number", "987 654 321")}},
      {{}, {high("nationality", "ÖSTERREICH"), high("personal_number", "760211-4417")}},
  };
  for (const auto& [card, print] : cases) {
    const OrderedJson made = scan({card_back(card, print)});
    EXPECT_THAT(check(made, "mrz_matches_print"), ::testing::AnyOf("pass", "")) << print.front().value;
    EXPECT_EQ(made["mrz"]["status"], "passed") << print.front().value;
  }
}

TEST(AuthenticityTest, NoPrintBelowHighConfidenceChangesAPassedZonesResult) {
  const OrderedJson alone = scan({card_back()});
  std::mt19937 random(11);
  for (int round = 0; round < 40; ++round) {
    Fields print = card_print();
    for (ocr::ReadField& field : print) {
      field.confidence = random() % 2 == 0 ? ocr::Confidence::kMedium : ocr::Confidence::kLow;
      if (random() % 2 == 0)
        field.value[random() % field.value.size()] = static_cast<char>(' ' + random() % 95);
    }
    const OrderedJson made = scan({card_back({}, print)});
    for (const char* section : {"mrz", "document", "holder"}) EXPECT_EQ(made[section], alone[section]);
  }
}

TEST(AuthenticityTest, TheBarcodeIsHeldAgainstThePrintAndTheZone) {
  const OrderedJson altered = scan_sides(card_front({high("birth_date", "1970-11-02")}), licence_barcode());
  EXPECT_EQ(check(altered, "barcode_matches_print"), "fail");
  EXPECT_EQ(altered["mrz"]["status"], "absent");
  EXPECT_EQ(altered["meta"]["confidence"], "medium");
  EXPECT_EQ(altered["holder"]["birth_date"], "1976-11-02");

  FoundFace enhanced = card_back({.number = "000012345", .code_and_state = "IDUSA"});
  enhanced.barcode = licence_barcode().barcode;
  EXPECT_EQ(check(scan({enhanced}), "mrz_matches_barcode"), "pass");
  enhanced.barcode = licence_barcode({high("surname", "AMSEL")}).barcode;
  EXPECT_EQ(scan({enhanced})["mrz"]["reason"], "conflict");
}

TEST(AuthenticityTest, DatesMustBeInOrder) {
  const auto order_with = [](const Card& card, const char* issued) {
    return check(scan({card_back(card, {high("issue_date", issued)})}), "dates_in_order");
  };
  EXPECT_EQ(order_with({}, "2027-01-02"), "pass");
  EXPECT_EQ(order_with({}, "2027-01-03"), "fail");
  EXPECT_EQ(order_with({}, "1976-11-01"), "fail");
  EXPECT_EQ(order_with({.birth = "76<<<<"}, "1976-11-01"), "pass");
  EXPECT_EQ(order_with({.expiry = "200101"}, "2022-04-19"), "fail");
}

TEST(AuthenticityTest, ExpiryCountryAndSpecimenMarksLeaveTheZonePassed) {
  FoundFace face = card_back({.expiry = "261231"});
  face.marked_specimen = true;
  const OrderedJson made = scan({face}, {.created_at = kNow, .expect_country = "FRA"});
  EXPECT_EQ(made["mrz"]["status"], "passed");
  EXPECT_EQ(check(made, "not_expired"), "warn");
  EXPECT_EQ(check(made, "specimen"), "warn");
  EXPECT_EQ(check(made, "expected_country"), "fail");

  const ScanContext austrian{.created_at = kNow, .expect_country = "AUT"};
  EXPECT_EQ(scan({card_back()}, austrian)["authenticity"]["overall"], "pass");
  EXPECT_EQ(check(scan({card_front()}, austrian), "expected_country"), "warn");
}

}  // namespace
}  // namespace idlens::server::test
