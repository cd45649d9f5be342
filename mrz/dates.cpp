#include "mrz/dates.h"

#include <algorithm>
#include <tuple>

#include "mrz/layout.h"

namespace idlens::mrz {
namespace {

using std::chrono::year_month_day;

constexpr int kLongestValidityYears = 60;
constexpr int kAnyLeapYear = 2000;
constexpr int kUnknown = -1;

struct PartialDate {
  int year = kUnknown;
  int month = kUnknown;
  int day = kUnknown;

  [[nodiscard]] year_month_day earliest() const {
    return std::chrono::year(year == kUnknown ? kAnyLeapYear : year) / (month == kUnknown ? 1 : month) /
           (day == kUnknown ? 1 : day);
  }
  [[nodiscard]] year_month_day latest() const {
    const auto year_month = earliest().year() / (month == kUnknown ? 12 : month);
    return day == kUnknown ? year_month_day(year_month / std::chrono::last) : year_month / day;
  }
};

/// A number, kUnknown for nothing but the mark of an unknown part, and empty for anything else.
std::optional<int> read_part(std::string_view text, char unknown_mark) {
  if (text.find_first_not_of(unknown_mark) == std::string_view::npos) return kUnknown;
  if (!std::ranges::all_of(text, is_digit)) return std::nullopt;
  int number = 0;
  for (const char digit : text) number = number * 10 + (digit - '0');
  return number;
}

/// Empty unless at least the year is known.
std::optional<PartialDate> read_iso(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const auto year = read_part(text.substr(0, 4), 'X');
  const auto month = read_part(text.substr(5, 2), 'X');
  const auto day = read_part(text.substr(8, 2), 'X');
  if (!year || !month || !day || *year == kUnknown) return std::nullopt;
  const PartialDate date{*year, *month, *day};
  return date.earliest().ok() ? std::optional(date) : std::nullopt;
}

std::string write_iso(const PartialDate& date) {
  std::string text = "XXXX-XX-XX";
  for (auto [number, first, last] :
       {std::tuple(date.year, 0, 3), std::tuple(date.month, 5, 6), std::tuple(date.day, 8, 9)}) {
    if (number == kUnknown) continue;
    for (int i = last; i >= first; --i, number /= 10) text[i] = static_cast<char>('0' + number % 10);
  }
  return text;
}

int completed_years(year_month_day from, year_month_day to) {
  const bool before_anniversary = to.month() / to.day() < from.month() / from.day();
  return static_cast<int>((to.year() - from.year()).count()) - (before_anniversary ? 1 : 0);
}

}  // namespace

ZoneDate read_zone_date(std::string_view printed, DateRole role, year_month_day today) {
  const auto year = read_part(printed.substr(0, 2), kFiller);
  const auto month = read_part(printed.substr(2, 2), kFiller);
  const auto day = read_part(printed.substr(4), kFiller);
  if (!year || !month || !day) return {std::nullopt, false};

  PartialDate date{*year, *month == 0 ? kUnknown : *month, *day == 0 ? kUnknown : *day};
  // All zeros is an empty field, not some day in 2000.
  if ((date.year == kUnknown && date.month == kUnknown && date.day == kUnknown) || printed == "000000")
    return {};
  if (date.year != kUnknown) {
    const year_month_day limit =
        today + std::chrono::years(role == DateRole::kExpiry ? kLongestValidityYears : 0);
    date.year += 2000;
    if (date.earliest() > limit) date.year -= 100;
  }
  if (!date.earliest().ok()) return {std::nullopt, false};
  return {write_iso(date), true};
}

std::optional<year_month_day> parse_iso_date(std::string_view text) {
  const auto date = read_iso(text);
  if (!date || date->month == kUnknown || date->day == kUnknown) return std::nullopt;
  return date->earliest();
}

bool is_after(std::string_view date, std::string_view other) {
  const std::size_t known = std::min({date.find('X'), other.find('X'), other.size()});
  return date.substr(0, known) > other.substr(0, known);
}

std::optional<int> age(std::string_view birth_date, year_month_day today) {
  const auto date = read_iso(birth_date);
  if (!date || date->earliest() > today) return std::nullopt;
  const int years = completed_years(date->earliest(), today);
  if (years != completed_years(std::min(date->latest(), today), today)) return std::nullopt;
  return years;
}

std::optional<int> days_remaining(std::string_view expiry_date, year_month_day today) {
  const auto date = parse_iso_date(expiry_date);
  if (!date) return std::nullopt;
  return static_cast<int>((std::chrono::sys_days(*date) - std::chrono::sys_days(today)).count());
}

std::optional<bool> is_expired(std::string_view expiry_date, year_month_day today) {
  const auto date = read_iso(expiry_date);
  if (!date || (date->earliest() < today) != (date->latest() < today)) return std::nullopt;
  return date->latest() < today;
}

}  // namespace idlens::mrz
