// Calendar rules: from a zone's two-digit years to full dates, and from those to ages and days left.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace idlens::mrz {

/// Decides the century, which a zone does not print.
enum class DateRole : std::uint8_t {
  kPast,    ///< Birth or issue: the latest such date that is not after today.
  kExpiry,  ///< 20YY, unless that is over 60 years ahead.
};

struct ZoneDate {
  std::optional<std::string> iso;  ///< XX for unknown parts; empty when impossible or wholly unknown.
  bool possible = true;
};

/// Reads YYMMDD, or YYMM where no day is printed. Fillers, a month or day of 00, and 000000 are unknown.
ZoneDate read_zone_date(std::string_view printed, DateRole role, std::chrono::year_month_day today);

/// Strict YYYY-MM-DD; empty for anything else, impossible dates and dates with XX included.
std::optional<std::chrono::year_month_day> parse_iso_date(std::string_view text);

/// As far as the known parts of two ISO dates can tell. False when either is empty.
bool is_after(std::string_view date, std::string_view other);

/// Completed years; empty when unknown parts of the ISO date leave the answer open.
std::optional<int> age(std::string_view birth_date, std::chrono::year_month_day today);

/// Zero on the last valid day and negative after it; empty when the ISO date has unknown parts.
std::optional<int> days_remaining(std::string_view expiry_date, std::chrono::year_month_day today);

/// A document is valid through its expiry date. Empty when unknown parts leave the answer open.
std::optional<bool> is_expired(std::string_view expiry_date, std::chrono::year_month_day today);

}  // namespace idlens::mrz
