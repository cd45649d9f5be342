#include <gmock/gmock.h>

#include <map>

#include "tests/mrz/specimens.h"

namespace idlens::mrz::test {
namespace {

using Values = std::map<std::string_view, std::string>;

/// Reads a sound zone, and compares the named fields.
void expect_zone(const Lines& lines, std::string_view layout, std::string_view kind, const Values& values) {
  SCOPED_TRACE(lines.front());
  const Document document = read(lines);
  EXPECT_EQ(document.layout->name, layout);
  EXPECT_EQ(document.kind, kind);
  EXPECT_TRUE(document.checks_pass());
  EXPECT_EQ(document.warnings.size(), 0);
  for (const auto& [name, value] : values) EXPECT_EQ(document.value(name), value) << name;
}

std::vector<std::string> warnings_of(const Lines& lines) {
  std::vector<std::string> warnings;
  for (const Warning& warning : read(lines).warnings) {
    warnings.push_back(std::string(oddity_code(warning.oddity)) + ' ' + std::string(warning.field));
  }
  return warnings;
}

TEST(Interpret, TheRestOfTheZoneTellsACentenarianFromAChild) {
  const Lines child = with(kPassport, 1, 13, "250910");
  const Lines estonian = with(child, 0, 2, "EST");
  const Lines french{"IDFRADESROCHAIS<<<<<<<<<<<<<<<332017", "1604332047183LUCE<<ANNE<<<<1509105F0"};
  const std::pair<Lines, std::string_view> cases[] = {
      {child, "2025-09-10"},
      {with(child, 1, 21, "19"), "1925-09-10"},
      {with(with(child, 1, 21, "19"), 1, 15, "<<<<"), "1925-XX-XX"},
      {with(child, 1, 21, "43"), "2025-09-10"},
      {with(child, 1, 21, "56"), "1925-09-10"},
      {with(with(child, 1, 21, "66"), 1, 13, "06"), "2006-09-10"},
      {with(child, 1, 28, "25091004817"), "1925-09-10"},
      {with(child, 1, 28, "25291004817"), "2025-09-10"},
      {with(estonian, 1, 28, "42509100481"), "1925-09-10"},
      {with(estonian, 1, 28, "62509100481"), "2025-09-10"},
      {french, "2015-09-10"},
      {with(french, 1, 27, "17"), "1917-09-10"},
      {with(kRussianPassport, 1, 13, "05"), "2005-05-14"},
      {with(kRussianPassport, 1, 13, "18"), "1918-05-14"},
      {{"KQT482F<<", "FACHE407318265002<<250423<<<<<", "PERRENOUX<<AUDE<<<<<<<<<<<<<<<"}, "1925-04-23"},
  };
  for (const auto& [lines, birth] : cases)
    EXPECT_EQ(read(signed_again(lines)).value("birth_date"), birth) << joined(lines);
  EXPECT_EQ(read(with(signed_again(child), 1, 21, "19")).value("birth_date"), "2025-09-10");
}

TEST(Interpret, ACardThatNeverExpiresDidNotIn1999) {
  const auto expiry_of = [](const Lines& lines) { return read(signed_again(lines)).value("expiry_date"); };
  EXPECT_EQ(expiry_of(with(kGermanCard, 1, 8, "990101")), std::nullopt);
  EXPECT_EQ(expiry_of(with(kGermanCard, 1, 8, "991231")), std::nullopt);
  EXPECT_EQ(expiry_of(with(kGermanCard, 1, 8, "991230")), "1999-12-30");
  EXPECT_EQ(expiry_of(with(kPassport, 1, 21, "991231")), "1999-12-31");
}

TEST(Interpret, DocumentCodes) {
  for (const char* code : {"PP", "PE", "PD", "PO", "PR", "PT", "PS", "PL", "PM", "PU"})
    expect_zone(with(kPassport, 0, 0, code), "TD3", "passport", {{"document_code", code}});
  expect_zone(with(kGermanCard, 0, 0, "AC"), "TD1", "other", {});
  expect_zone(with(kGermanCard, 0, 0, "AR"), "TD1", "residence_permit", {});
  expect_zone(with(kGermanCard, 0, 0, "CACAN"), "TD1", "residence_permit", {});
  expect_zone(with(kGermanCard, 0, 0, "CANOR"), "TD1", "id_card", {});
  for (const char* code : {"AI", "IV"}) {
    EXPECT_THAT(warnings_of(with(kGermanCard, 0, 0, code)),
                testing::ElementsAre("unknown_document_code document_code"));
  }
}

TEST(Interpret, AChinesePassportOfAnyCodeGivesItsNativeName) {
  const Lines mainland{"POCHNPAN<<HAN<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<<",
                       "EK42077194CHN9104233F3111275MFMNLKLH<<<<A908"};
  for (const Lines& lines : {mainland, with(mainland, 0, 0, "PP")}) {
    expect_zone(lines, "TD3", "passport", {{"native_name", "磐悍"}, {"optional_data", "MFMNLKLH A9"}});
  }
  expect_zone(signed_again(with(with(mainland, 0, 0, "PP"), 1, 28, "Z4810372<<<<<<")), "TD3", "passport",
              {{"personal_number", "Z4810372"}});
}

TEST(Interpret, IcaoLayouts) {
  expect_zone(kPassport, "TD3", "passport", {{"document_code", "P"}, {"personal_number", ""}});
  expect_zone(kGermanCard, "TD1", "id_card", {{"optional_data", ""}, {"optional_data_2", "2108"}});
  expect_zone(kVisa, "MRV-A", "visa", {{"document_code", "VN"}});
  expect_zone({"VCSVNHADZIBRAN<<EMIR<<<<<<<<<<<<<<<<", "0582916<<7BIH7007215M0503143T0301214"}, "MRV-B",
              "visa", {{"optional_data", "T0301214"}});
  expect_zone({"I<UTOVARNELL<<ODILE<<<<<<<<<<<<<<<<<", "Q47T20918<UTO8103170F3108099554<AB<7"}, "TD2",
              "id_card", {{"document_number", "Q47T2091855"}, {"optional_data", "AB"}});
}

TEST(Interpret, NationalLayouts) {
  expect_zone({"IDFRADESROCHAIS<<<<<<<<<<<<<<<332017", "1604332047183LUCE<<ANNE<<<<8410135F0"}, "FR-ID",
              "id_card", {{"issue_date", "2016-04-XX"}, {"authority_code", "332017"}});
  expect_zone({"I<SVKDUBRAVAN<<MILOS<<<<<<<<<<<<<<", "SP204817<1SVK7904129M1109302<<<<<<"}, "TD2", "id_card",
              {{"document_number", "SP204817"}, {"expiry_date", "2011-09-30"}});
  expect_zone({"KQT482F<<", "FACHE407318265002<<870423<<<<<", "PERRENOUX<<AUDE<<<<<<<<<<<<<<<"}, "CH-DL",
              "driver_license", {{"document_number", "407318265002"}, {"language", "F"}});
  expect_zone({"D1FRA19KD407288340916CHAUVERI6"}, "FR-DL", "driver_license", {{"surname", "CHAUVERI"}});
  expect_zone({"D1NLD154820173967T4KB29XW61RM4"}, "NL-DL", "driver_license", {{"version", "1"}});
  expect_zone({"D<ESTEV402718<<<<<<<<<<<<<<<<3"}, "ISO-DL", "driver_license",
              {{"optional_data", "EV402718"}});
  expect_zone(kRussianPassport, "TD3", "passport",
              {{"document_number", "4519730264"},
               {"issue_date", "2019-06-20"},
               {"surname", "SHELCHUKOVA"},
               {"given_names", "IULIIA ILINICHNA"},
               {"native_name", "ШЕЛЧУКОВА ЮЛИЯ ИЛЬИНИЧНА"}});
}

TEST(Interpret, NationalDeviations) {
  expect_zone(
      {"IDBEL595381742<6684<<<<<<<<<<<", "9204096F3202171BEL920409884309", "VERSTRAELE<<LOTTE<<<<<<<<<<<<<"},
      "TD1", "id_card", {{"personal_number", "92040988430"}, {"optional_data", ""}});
  expect_zone(
      {"IDESPCKT204817770419283E<<<<<<", "9601259F3112124ESP<<<<<<<<<<<8", "MUNARRIZ<OLMEDAL<<NEREA<<<<<<<"},
      "TD1", "id_card", {{"personal_number", "70419283E"}});
  expect_zone({"IDROUBRANDUSEL<<ILEANA<<<<<<<<<<<<<<", "RK471920<8ROU2508142F800814924073103"}, "TD2",
              "id_card", {{"personal_number", "2250814407310"}, {"birth_date", "1925-08-14"}});
  expect_zone(with(kGreenCard, 2, 14, "<<<R<K"), "TD1", "residence_permit",
              {{"country_of_birth", "MEX"},
               {"case_number", "MSC2390417265"},
               {"given_names", "TEO"},
               {"parents_initials", "R K"}});
  EXPECT_EQ(read(kGreenCard).find("nationality"), nullptr);
}

TEST(Interpret, OnlyBelgiumMayCountTheOverflowMarker) {
  const Lines card{"IDBEL592204817<3610<<<<<<<<<<<", "6612016M2805210BEL661201917386",
                   "DUCHARNOIS<<REMI<<<<<<<<<<<<<<"};
  EXPECT_TRUE(read(card).checks_pass());
  EXPECT_EQ(read(card).checks.front().digit, (Span{0, 18, 1}));
  EXPECT_FALSE(read(with(card, 0, 2, "SWE")).checks_pass());
}

TEST(Interpret, WarnsOfExactlyWhatIsOdd) {
  using testing::ElementsAre;
  EXPECT_THAT(warnings_of(with(kPassport, 0, 2, "PQL")), ElementsAre("unknown_state issuing_state"));
  EXPECT_THAT(warnings_of(with(kPassport, 1, 10, "PQL")), ElementsAre("unknown_state nationality"));
  EXPECT_THAT(warnings_of(with(kPassport, 1, 15, "13")), ElementsAre("impossible_date birth_date"));
  EXPECT_THAT(warnings_of(with(kPassport, 0, 6, "11")), ElementsAre("character_out_of_class surname"));
  EXPECT_THAT(warnings_of(with(kPassport, 1, 43, "Z")), ElementsAre("character_out_of_class composite"));
  EXPECT_THAT(warnings_of(with(kPassport, 0, 30, "K")), ElementsAre("text_in_name_padding given_names"));
  EXPECT_THAT(warnings_of(with(kGermanCard, 0, 0, "LD")), ElementsAre("unknown_document_code document_code"));
  EXPECT_THAT(warnings_of(with(kGermanCard, 0, 6, "B")),
              ElementsAre("character_out_of_class document_number"));
  EXPECT_THAT(warnings_of(with(kPassport, 1, 10, "<<<")), ElementsAre());
  EXPECT_THAT(warnings_of(with(kPassport, 0, 22, "K")), ElementsAre());
  EXPECT_THAT(warnings_of(with(kPassport, 1, 10, "??????")), ElementsAre());
}

TEST(Interpret, UnreadCharactersFailChecksAndEmptyFields) {
  const Document document = read(with(kPassport, 1, 14, "?"));
  EXPECT_EQ(document.value("birth_date"), std::nullopt);
  EXPECT_EQ(document.value("document_number"), "EW5830271");
  EXPECT_FALSE(document.checks_pass());
  EXPECT_FALSE(read(with(kPassport, 1, 30, "?")).checks_pass());
}

TEST(Interpret, ANameThatEndedBeforeUnreadCharactersIsKept) {
  const auto cut_at = [](int column) {
    return read(with(kPassport, 0, column, std::string(44 - column, kUnread)));
  };
  EXPECT_EQ(cut_at(23).value("given_names"), "MARTA");
  EXPECT_EQ(cut_at(22).value("given_names"), std::nullopt);
  EXPECT_EQ(cut_at(16).value("given_names"), std::nullopt);
  EXPECT_EQ(cut_at(16).value("surname"), "WIERZBOCH");
  EXPECT_EQ(cut_at(15).value("surname"), std::nullopt);
  EXPECT_EQ(cut_at(15).value("given_names"), std::nullopt);
  EXPECT_EQ(read(with(kPassport, 0, 0, "????????")).value("given_names"), "MARTA");
}

TEST(Interpret, SpansLeaveOutPadding) {
  EXPECT_EQ(read(kPassport).find("given_names")->spans, (std::vector<Span>{{0, 16, 5}}));
}

TEST(Interpret, ANameThatFillsItsFieldMayBeTruncated) {
  EXPECT_FALSE(read(kGermanCard).name_may_be_truncated);
  EXPECT_TRUE(read(with(kGermanCard, 2, 19, "<ROSEMARIET")).name_may_be_truncated);
}

}  // namespace
}  // namespace idlens::mrz::test
