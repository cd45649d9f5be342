#include "mrz/aamva.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "mrz/dates.h"
#include "tests/mrz/properties.h"

namespace idlens::mrz::test {
namespace {

using testing::Contains;
using testing::IsSupersetOf;
using testing::Key;
using testing::Not;
using Values = std::map<std::string, std::string>;

const std::string kHeader = "@\n\x1e\rANSI 636023100002DL00410278ZO03190008DL";
const std::string kShortBody = "DAQRT417730\nDCSVARNELL\nDBB03171981\r";

/// The values of uncertain fields end in a question mark.
Values values_of(const std::string& bytes) {
  Values values;
  for (const AamvaField& field : parse_aamva(bytes).value_or(AamvaRecord()).fields)
    values.emplace(field.name, field.value + (field.certain ? "" : "?"));
  return values;
}

/// Of a record with these elements first, so that they stand.
Values values_with(const std::string& elements) { return values_of(kHeader + elements + "\nDAQ1\nDCGUSA\r"); }

TEST(Aamva, GivesEveryFieldOfACurrentRecord) {
  const std::string record =
      kHeader +
      "DAQRT417730\nDCSVARNELL-OKE\nDDEN\nDACODILE\nDDFN\nDADMARGIT,ANN\nDDGN\nDCUJR\nDCAD\nDCBB\nDCDNONE\n"
      "DBD06062024\nDBB03171981\nDBA03172032\nDBC2\nDAU068 in\nDAYBRO\nDAG12 QUARRY RD\nDAHAPT "
      "4\nDAIELMFORD\n"
      "DAJOH\nDAK432150000  \nDCF0417X\nDCGUSA\nDCIOHIO\rZOZOAN\nDBA01011999\r";
  EXPECT_EQ(values_of(record), (Values{{"surname", "VARNELL-OKE"},
                                       {"given_names", "ODILE"},
                                       {"middle_names", "MARGIT ANN"},
                                       {"name_suffix", "JR"},
                                       {"document_number", "RT417730"},
                                       {"birth_date", "1981-03-17"},
                                       {"issue_date", "2024-06-06"},
                                       {"expiry_date", "2032-03-17"},
                                       {"sex", "F"},
                                       {"licence_class", "D"},
                                       {"restrictions", "B"},
                                       {"height", "068 in"},
                                       {"eye_colour", "BRO"},
                                       {"address", "12 QUARRY RD, APT 4, ELMFORD, OH 43215"},
                                       {"address_street", "12 QUARRY RD, APT 4"},
                                       {"address_city", "ELMFORD"},
                                       {"address_state", "OH"},
                                       {"address_postal_code", "43215"},
                                       {"place_of_birth", "OHIO"},
                                       {"document_discriminator", "0417X"},
                                       {"issuing_state", "USA"},
                                       {"jurisdiction", "OH"}}));
}

TEST(Aamva, FindsTheSubfileBehindEveryKnownHeader) {
  const std::pair<std::string, std::string_view> headers[] = {
      {kHeader, "driver_license"},
      {"@\n\x1e\rANSI 636023090001ID00310200ID", "id_card"},
      {"@\n\x1e\rANSI 636023090001EN00310200EN", "driver_license"},
      {"@\n\x1e\rANSI 6360230101DL00290200DL", "driver_license"},  // No jurisdiction version.
      {"@\n\x1c\rAAMVA6360230001DL00290200DL", "driver_license"},
      {" @ANSI636023030001DL00000000DL\n", "driver_license"},
      {"@\r\nANSI 636023030001DLabcdefghDL", "driver_license"},
      {"@\n\x1e\rANSI 636023030001ID00310200", "id_card"},
      {"@\n\x1e\rANSI 636023080002ZO00410008DL00490200ZOZOAYES\rDL", "driver_license"},
      {"@\n\x1e\rANSI 6360230800\n", ""},
  };
  for (const auto& [header, kind] : headers) {
    EXPECT_THAT(values_of(header + kShortBody), IsSupersetOf(Values{{"document_number", "RT417730"},
                                                                    {"surname", "VARNELL"},
                                                                    {"birth_date", "1981-03-17"},
                                                                    {"jurisdiction", "OH"}}))
        << header;
    EXPECT_EQ(parse_aamva(header + kShortBody).value_or(AamvaRecord{"none"}).kind, kind) << header;
  }
}

TEST(Aamva, TakesAnyLineEndingBetweenElements) {
  EXPECT_EQ(values_of(kHeader + "DAQRT417730\r\nDCSVARNELL\rDBB03171981"), values_of(kHeader + kShortBody));
}

TEST(Aamva, RefusesOtherContent) {
  for (const std::string& bytes : {std::string(), std::string("M1VARNELL/ODILE EQ47T20 AMSLIS"), kShortBody,
                                   kHeader, kHeader + "DAQRT417730DCSVARNELLDBB03171981",
                                   "A long text that only mentions ANSI 6360231000\n" + kShortBody})
    EXPECT_FALSE(parse_aamva(bytes)) << bytes;
}

TEST(Aamva, ReadsTheNamesOfEveryVersion) {
  const Values name{{"surname", "DE LA ROCHE"}, {"given_names", "ODILE"}, {"middle_names", "MARGIT"}};
  EXPECT_THAT(values_with("DCSDE LA ROCHE\nDCTODILE, MARGIT"), IsSupersetOf(name));
  EXPECT_THAT(values_with("DABDE LA ROCHE   \nDACODILE\nDADMARGIT"), IsSupersetOf(name));
  for (const char* whole : {"DAADE LA ROCHE,ODILE,MARGIT,", "DAADE LA ROCHE$ODILE$MARGIT"}) {
    EXPECT_THAT(values_with(whole),
                IsSupersetOf(Values{
                    {"surname", "DE LA ROCHE?"}, {"given_names", "ODILE?"}, {"middle_names", "MARGIT?"}}));
  }
  const Values unsplit = values_with("DAAODILE DE LA ROCHE");
  EXPECT_THAT(unsplit, IsSupersetOf(Values{{"full_name", "ODILE DE LA ROCHE"}}));
  EXPECT_THAT(unsplit, Not(Contains(Key("surname"))));
}

TEST(Aamva, MarksTruncatedNames) {
  EXPECT_THAT(
      values_with("DCSVARNE\nDDET\nDACODILE\nDDFU\nDADMAR\nDDGT"),
      IsSupersetOf(Values{
          {"surname", "VARNE"}, {"given_names", "ODILE"}, {"truncated_names", "surname middle_names"}}));
}

TEST(Aamva, ReadsSingleElements) {
  // The element, the field, and its value if it has one.
  const std::array<std::string, 3> cases[] = {
      {"DBB19810317", "birth_date", "1981-03-17"},
      {"DBB12312001", "birth_date", "2001-12-31"},
      {"DBB20011231", "birth_date", "2001-12-31"},
      {"DBA03172032M", "expiry_date", "2032-03-17"},
      {"DBA99991231", "expiry_date"},
      {"DBB02301981", "birth_date"},
      {"DBB031781", "birth_date"},
      {"DBB031719811", "birth_date"},
      {"DBD00000000", "issue_date"},
      {"DBC1", "sex", "M"},
      {"DBCF", "sex", "F"},
      {"DBC9", "sex", "X"},
      {"DBC0", "sex"},
      {"DADNONE", "middle_names"},
      {"DACunavl", "given_names"},
      {"DCS", "surname"},
      {"DCS" + std::string(kLongestAamvaValue + 1, 'A'), "surname"},
      {"DCSC\xD4T\xC9", "surname", "CÔTÉ"},
      {"DCSCÔTÉ", "surname", "CÔTÉ"},
      {"DCS VAN\x7F\x85 OKE ", "surname", "VAN OKE"},
      {"DCSVAN\xE2\x80\x8BOKE", "surname", "VAN OKE"},
      {"DARC   ", "licence_class", "C"},
      {"DAK432151234", "address_postal_code", "43215-1234"},
      {"DAKK1A 0B1    ", "address_postal_code", "K1A 0B1"},
      {"DAL1 ELM ST\nDAMAPT 4\nDANELMFORD\nDAOOH\nDAP43215", "address", "1 ELM ST, APT 4, ELMFORD, OH 43215"},
  };
  for (const auto& [element, name, value] : cases) EXPECT_EQ(values_with(element)[name], value) << element;
}

TEST(Aamva, TellsTheCountryFromTheIssuerWhenItIsNotStated) {
  const std::string ontario = "@\n\x1e\rANSI 636012030001DL00000000DL";
  EXPECT_THAT(values_of(ontario + kShortBody),
              IsSupersetOf(Values{{"issuing_state", "CAN"}, {"jurisdiction", "ON"}}));
  EXPECT_THAT(values_of(ontario + "DAJOH\n" + kShortBody),
              IsSupersetOf(Values{{"issuing_state", "CAN?"}, {"jurisdiction", "ON?"}}));
  EXPECT_THAT(values_of(ontario + "DCGUSA\n" + kShortBody), Not(Contains(Key("jurisdiction"))));
  EXPECT_THAT(values_of("@\n\x1e\rANSI 999999030001DL00000000DL" + kShortBody),
              Not(Contains(Key("issuing_state"))));
}

TEST(AamvaProperties, WrittenFieldsParseBackInAnyOrder) {
  expect_property([] {
    const Values truth{{"surname", any_text(kLetters, 1, 20) + ' ' + any_text(kLetters, 1, 19)},
                       {"given_names", any_text(kLetters, 12, 40)},
                       {"document_number", '0' + any_text(kAlphanumerics, 0, 24)},
                       {"birth_date", any_date(1900, 2026)},
                       {"expiry_date", any_date(1990, 2099)}};
    const auto written = [](std::string date) {
      std::erase(date, '-');
      return *rc::gen::arbitrary<bool>() ? date : date.substr(4) + date.substr(0, 4);
    };
    std::vector<std::string> elements{"DCS" + truth.at("surname"),
                                      "DAC" + truth.at("given_names"),
                                      "DAQ" + truth.at("document_number"),
                                      "DBB" + written(truth.at("birth_date")),
                                      "DBA" + written(truth.at("expiry_date")),
                                      "DDK1",
                                      "DAH"};
    const auto type = *rc::gen::element<std::string>("DL", "ID");
    std::string record =
        "@\n\x1e\rANSI 636023" + any_text("0123456789", 4, 6) + type + any_text("0123456789", 8, 8) + type;
    while (!elements.empty()) {
      const auto next = elements.begin() + any_between(0, static_cast<int>(elements.size()) - 1);
      record += *next + any_text(" ", 0, 3) + '\n';
      elements.erase(next);
    }
    Values values = values_of(record);
    for (const auto& [name, value] : truth) RC_ASSERT(values[name] == value);
  });
}

TEST(AamvaProperties, AnyBytesGiveBoundedCleanText) {
  expect_property([] {
    std::string record = kHeader;
    for (const char* id : {"DAA", "DAC", "DAD", "DCT", "DAQ", "DAG", "DAI", "DAK", "DBB", "DCG", "DCI"}) {
      if (*rc::gen::arbitrary<bool>())
        record += id + *rc::gen::scale(3, rc::gen::arbitrary<std::string>()) + '\n';
    }
    for (const AamvaField& field : parse_aamva(record).value_or(AamvaRecord()).fields) {
      RC_ASSERT(!field.value.empty() && field.value.size() <= kLongestAamvaValue);
      // Writing JSON throws on invalid UTF-8.
      RC_ASSERT(!nlohmann::json(field.value).dump().empty());
      RC_ASSERT(
          std::ranges::none_of(field.value, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }));
      if (field.name.ends_with("_date")) RC_ASSERT(parse_iso_date(field.value).has_value());
    }
  });
}

}  // namespace
}  // namespace idlens::mrz::test
