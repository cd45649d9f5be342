// Dates in their three spellings: ISO, a zone's and a page's. Each input is tried as all three.
#include <algorithm>
#include <string>

#include "mrz/dates.h"
#include "mrz/printed_dates.h"
#include "tests/fuzz/fuzz.h"

namespace idlens::fuzz {
namespace {

using mrz::DateOrder;
using mrz::DateRole;

// On kToday's first of January, nobody has had a birthday but those born on one.
constexpr std::string_view kTodayText = "2027-01-01";

void check_iso(std::string_view text) {
  const auto age = mrz::age(text, kToday);
  const auto days = mrz::days_remaining(text, kToday);
  const auto expired = mrz::is_expired(text, kToday);
  REQUIRE(mrz::parse_iso_date(text).has_value() == is_full_date(text));
  REQUIRE(days.has_value() == is_full_date(text));
  REQUIRE(is_partial_date(text) || (!age && !expired));
  REQUIRE(age.value_or(0) >= 0);
  if (!days) return;
  REQUIRE(expired == (text < kTodayText) && expired == (*days < 0));
  REQUIRE(age.has_value() == (text <= kTodayText));
  if (age) REQUIRE(*age == 2027 - std::stoi(std::string(text)) - (text.ends_with("-01-01") ? 0 : 1));
}

void check_zone(std::string_view printed, DateRole role) {
  const auto [iso, possible] = mrz::read_zone_date(printed, role, kToday);
  if (!iso) return;
  REQUIRE(possible && is_partial_date(*iso));
  for (std::size_t part = 0; part < printed.size() / 2; ++part) {
    const std::string_view from = printed.substr(2 * part, 2);
    const bool is_unknown = from == "<<" || (part > 0 && from == "00");
    REQUIRE(iso->substr(2 + 3 * part, 2) == (is_unknown ? "XX" : from));
  }
  if (is_full_date(*iso)) REQUIRE(*iso <= (role == DateRole::kPast ? kTodayText : "2087-01-01"));
  check_iso(*iso);
}

void check_printed(std::string_view text) {
  std::size_t end = 0;
  for (const mrz::PrintedDate& date : mrz::find_dates(text)) {
    REQUIRE(end <= date.begin && date.begin < date.end && date.end <= text.size());
    end = date.end;
    REQUIRE(!date.is_ambiguous || !date.order);
    // A century is guessed only where none is printed.
    const std::string_view printed = text.substr(date.begin, date.end - date.begin);
    const bool ends_in_four_digits = printed.size() - printed.find_last_not_of("0123456789") > 4;
    if (ends_in_four_digits || printed.find_first_not_of("0123456789") >= 4) REQUIRE(date.year >= 1900);
    for (const DateRole role : {DateRole::kPast, DateRole::kExpiry}) {
      const std::string day_first = date.iso(DateOrder::kDayFirst, role, kToday);
      const std::string month_first = date.iso(DateOrder::kMonthFirst, role, kToday);
      REQUIRE(is_full_date(day_first) && is_full_date(month_first));
      REQUIRE(day_first >= "1900" && day_first < "2100");
      REQUIRE(date.is_ambiguous == (day_first != month_first));
    }
  }
}

}  // namespace

void test_input(std::string_view input) {
  check_iso(input);
  if (input.size() == 4 || input.size() == 6) {
    for (const DateRole role : {DateRole::kPast, DateRole::kExpiry}) check_zone(input, role);
  }
  check_printed(input);
}

}  // namespace idlens::fuzz
