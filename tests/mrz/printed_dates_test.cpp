#include "mrz/printed_dates.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <random>

namespace idlens::mrz {
namespace {

using namespace std::chrono;
using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> dates_in(std::string_view text, DateRole role = DateRole::kPast) {
  std::vector<std::string> found;
  for (const PrintedDate& date : find_dates(text))
    found.push_back(date.iso(DateOrder::kDayFirst, role, year(2027) / 1 / 1));
  return found;
}

TEST(PrintedDates, EveryUsualSpellingGivesTheSameDay) {
  for (const char* text : {"24.08.1991",       "24. 08. 1991.",   "24 08 1991",
                           "24-08-91",         "24/08/1991",      "08/24/1991",
                           "1991-08-24",       "1991.08.24",      "24 aug 1991",
                           "24aug91",          "24 aug/aout 91",  "24 cep/aug 91",
                           "24 ??? /aug 1991", "24 sie/aug 1991", "24 ago 1991",
                           "24 8?/aug 1991",   "august 24, 1991", "1991 aug 24",
                           "2408.1991",        "24.o8.1991",      "born 24.08.1991 zenith"}) {
    EXPECT_THAT(dates_in(text), ElementsAre("1991-08-24")) << text;
  }
}

TEST(PrintedDates, WhatIsNoDateGivesNone) {
  for (const char* text :
       {"", "31.02.1991", "24.13.1991", "123 456 789", "24081991", "1.71 m", "17101-0000", "24 aug/sep 91",
        "24 jui 91", "12 main street 14", "24.08.1791", "99999999999999999999.1.1"}) {
    EXPECT_THAT(dates_in(text), IsEmpty()) << text;
  }
}

TEST(PrintedDates, NoCenturyIsPutInPlaceOfAPrintedOne) {
  for (const char* text : {"0031-04-03", "03.04.0031", "3 apr 0031", "april 3, 0031", "0031 apr 3"})
    EXPECT_THAT(dates_in(text), IsEmpty()) << text;
}

TEST(PrintedDates, OnlySlashesAndDashesLeaveTheOrderOpen) {
  const PrintedDate open = find_dates("03/04/1979").at(0);
  EXPECT_TRUE(open.is_ambiguous);
  EXPECT_EQ(open.iso(DateOrder::kMonthFirst, DateRole::kPast, year(2027) / 1 / 1), "1979-03-04");
  EXPECT_FALSE(find_dates("03.04.1979").at(0).is_ambiguous);
  EXPECT_FALSE(find_dates("04/04/1979").at(0).is_ambiguous);
  EXPECT_EQ(find_dates("03/25/1979").at(0).order, DateOrder::kMonthFirst);
}

TEST(PrintedDates, TheRoleSettlesTheCentury) {
  EXPECT_THAT(dates_in("09 aug 31"), ElementsAre("1931-08-09"));
  EXPECT_THAT(dates_in("09 aug 31", DateRole::kExpiry), ElementsAre("2031-08-09"));
}

TEST(PrintedDates, AnyTwoDaysOnALineAreBothFound) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    std::vector<year_month_day> wanted;
    for (int count = 0; count < 2; ++count) {
      const year_month_day& day = wanted.emplace_back(sys_days(year(1920) / 1 / 1) + days(random() % 45'000));
      std::array<char, 40> spelled{};
      std::snprintf(spelled.data(), spelled.size(), "%02u.%02u.%d ", unsigned(day.day()),
                    unsigned(day.month()), int(day.year()));
      text += spelled.data();
    }
    const std::vector<std::string> found = dates_in(text);
    ASSERT_EQ(found.size(), 2) << text;
    EXPECT_EQ(parse_iso_date(found[0]), wanted[0]) << text;
    EXPECT_EQ(parse_iso_date(found[1]), wanted[1]) << text;
  }
}

}  // namespace
}  // namespace idlens::mrz
