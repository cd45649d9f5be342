#include "tests/server/faces.h"

namespace idlens::server::test {
namespace {

OrderedJson holder_of(const Card& card, const Fields& print) {
  return scan({card_back(card, print)})["holder"];
}

TEST(SureValuesTest, ANameIsGivenAsPrintedAndFieldsKeepsBoth) {
  const OrderedJson made = scan({card_back({}, card_print())});
  EXPECT_EQ(made["holder"]["full_name"], "Jörn-Peter Kröbling");
  EXPECT_THAT(to_text(made["fields"]), ::testing::HasSubstr(R"("value":"KROEBLING","source":"mrz")"));
  EXPECT_THAT(to_text(made["fields"]), ::testing::HasSubstr(R"("value":"Kröbling","source":"print")"));
}

TEST(SureValuesTest, TheZonesNameStandsUnlessThePrintIsSureAndSpellsIt) {
  for (const ocr::ReadField& printed :
       {medium("surname", "Kröbling"), high("surname", "Krübling"), high("surname", "Kröbling geb. Amsel"),
        high("surname", "Kröb.ling"), high("surname", "Kröbling-"), high("surname", "Кроеблинг")}) {
    EXPECT_EQ(holder_of({}, {printed})["surname"], "KROEBLING") << printed.value;
  }
}

TEST(SureValuesTest, ANameInTwoScriptsIsGivenInLatin) {
  EXPECT_EQ(holder_of({.name = "ZHUK<<IVAN"}, {high("surname", "Жук / Zhuk")})["surname"], "Zhuk");
}

TEST(SureValuesTest, ThePrintCompletesATruncatedName) {
  EXPECT_EQ(holder_of({.name = "KROEBLING<<MAXIMILIANE<THEODOR"},
                      {high("given_names", "Maximiliane Theodora Zoë")})["given_names"],
            "Maximiliane Theodora Zoë");
  EXPECT_EQ(holder_of({.name = "KROEBLING<<THEODOR"}, {high("given_names", "Theodora")})["given_names"],
            "THEODOR");
  EXPECT_EQ(holder_of({.name = "ANDRIANAMPOINIMERINATOMPOKOIND"},
                      {high("surname", "Andrianampoinimerinatompokoindrindra"),
                       high("given_names", "Ny")})["full_name"],
            "Ny Andrianampoinimerinatompokoindrindra");
}

TEST(SureValuesTest, TheZoneSplitsANameThatIsPrintedWhole) {
  for (const char* whole : {"Jörn Peter Kröbling", "Kröbling, Jörn Peter"}) {
    const OrderedJson holder = holder_of({}, {high("full_name", whole)});
    EXPECT_EQ(to_text({holder["surname"], holder["given_names"]}), R"(["Kröbling","Jörn Peter"])");
  }
}

TEST(SureValuesTest, ThePrintSettlesTheCentury) {
  const OrderedJson holder = holder_of({.birth = "251102"}, {high("birth_date", "1925-11-02")});
  EXPECT_EQ(holder["age"], 101);
  EXPECT_EQ(holder_of({}, {high("birth_date", "1076-11-02")})["birth_date"], "1976-11-02");
}

TEST(SureValuesTest, ADoubtfulValueNeedsAnotherSourceToAgree) {
  const auto surname_given = [](const Fields& print) {
    FoundFace face = card_back({}, print);
    face.zone.verdict = ocr::Verdict::kUncertain;
    face.zone.doubt = face.zone.cells[2][1].doubt = 0.03F;
    return scan({face})["holder"]["surname"];
  };
  EXPECT_EQ(surname_given({}), nullptr);
  EXPECT_EQ(surname_given({medium("surname", "Kröbling")}), "KROEBLING");
  EXPECT_EQ(surname_given({high("surname", "Kröbling")}), "Kröbling");
  EXPECT_EQ(surname_given({high("surname", "Kpöbling")}), nullptr);
  EXPECT_EQ(scan({card_back({}, {medium("issue_date", "2022-04-19")})})["document"]["issue_date"], nullptr);
}

TEST(SureValuesTest, TwoPrintsThatDisagreeGiveNothing) {
  const OrderedJson made = scan_sides(card_front(), card_back({}, {high("issue_date", "2022-04-10")}));
  EXPECT_EQ(made["document"]["issue_date"], nullptr);
  EXPECT_EQ(made["document"]["number"], "L8R2Y47MC");
}

}  // namespace
}  // namespace idlens::server::test
