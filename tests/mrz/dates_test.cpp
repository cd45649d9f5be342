#include "mrz/dates.h"

#include <gtest/gtest.h>

#include "tests/mrz/specimens.h"

namespace idlens::mrz::test {
namespace {

std::optional<std::string> past(std::string_view printed) {
  return read_zone_date(printed, DateRole::kPast, kToday).iso;
}
std::optional<std::string> expiry(std::string_view printed) {
  return read_zone_date(printed, DateRole::kExpiry, kToday).iso;
}

TEST(Dates, BirthIsTheLatestDateNotAfterToday) {
  EXPECT_EQ(past("270101"), "2027-01-01");
  EXPECT_EQ(past("270102"), "1927-01-02");
  EXPECT_EQ(past("000229"), "2000-02-29");
}

TEST(Dates, ExpiryIsAtMostSixtyYearsAhead) {
  EXPECT_EQ(expiry("870101"), "2087-01-01");
  EXPECT_EQ(expiry("870102"), "1987-01-02");
}

TEST(Dates, UnknownPartsAreX) {
  EXPECT_EQ(past("8005<<"), "1980-05-XX");
  EXPECT_EQ(past("800000"), "1980-XX-XX");
  EXPECT_EQ(past("<<0229"), "XXXX-02-29");
  EXPECT_EQ(past("1604"), "2016-04-XX");
  EXPECT_EQ(expiry("<<<<<<"), std::nullopt);
  EXPECT_EQ(expiry("000000"), std::nullopt);
  EXPECT_TRUE(read_zone_date("<<<<<<", DateRole::kExpiry, kToday).possible);
}

TEST(Dates, ImpossibleDatesHaveNoValue) {
  for (const std::string_view printed : {"850229", "851301", "850431", "85<<32", "8<0101", "85O101"}) {
    const ZoneDate date = read_zone_date(printed, DateRole::kPast, kToday);
    EXPECT_FALSE(date.possible) << printed;
    EXPECT_EQ(date.iso, std::nullopt) << printed;
  }
}

TEST(Dates, IsoDatesAreStrict) {
  EXPECT_EQ(parse_iso_date("2027-01-01"), kToday);
  for (const std::string_view text :
       {"", "2027-1-1", "2027-02-30", "2027-XX-01", "2027/01/01", "2027-01-01 "}) {
    EXPECT_EQ(parse_iso_date(text), std::nullopt) << text;
  }
}

TEST(Dates, AgeIsGivenOnlyWhenCertain) {
  EXPECT_EQ(age("2000-01-01", kToday), 27);
  EXPECT_EQ(age("2000-01-02", kToday), 26);
  EXPECT_EQ(age("2000-05-XX", kToday), 26);
  EXPECT_EQ(age("2000-XX-XX", kToday), std::nullopt);
  EXPECT_EQ(age("2030-01-01", kToday), std::nullopt);
}

TEST(Dates, ADocumentIsValidThroughItsExpiryDate) {
  EXPECT_EQ(is_expired("2027-01-01", kToday), false);
  EXPECT_EQ(days_remaining("2027-01-01", kToday), 0);
  EXPECT_EQ(is_expired("2026-12-31", kToday), true);
  EXPECT_EQ(days_remaining("2026-12-31", kToday), -1);
  EXPECT_EQ(is_expired("2026-XX-XX", kToday), true);
  EXPECT_EQ(days_remaining("2026-XX-XX", kToday), std::nullopt);
  EXPECT_EQ(is_expired("2026-XX-XX", std::chrono::year(2026) / 6 / 1), std::nullopt);
}

}  // namespace
}  // namespace idlens::mrz::test
