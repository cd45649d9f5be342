// Dates as documents print them: 12.08.1964, 1985-01-01, 08/31/1978, 24 СЕР/AUG 91, March 3, 2020.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mrz/dates.h"

namespace idlens::mrz {

enum class DateOrder : std::uint8_t { kDayFirst, kMonthFirst };

struct PrintedDate {
  std::size_t begin = 0;  ///< In the text, like `end`.
  std::size_t end = 0;
  int year = 0;  ///< Under 100 when no century is printed.
  int month = 0;
  int day = 0;
  /// Set when the digits alone give the date: 31/08 is day first, and so is any date with dots.
  std::optional<DateOrder> order;
  bool is_ambiguous = false;  ///< `day` and `month` may be the other way round.

  /// `assumed` counts only for an ambiguous date.
  [[nodiscard]] std::string iso(DateOrder assumed, DateRole role, std::chrono::year_month_day today) const;
};

/// The text is lower-case ASCII. Only dates that are in the calendar are found.
std::vector<PrintedDate> find_dates(std::string_view text);

}  // namespace idlens::mrz
