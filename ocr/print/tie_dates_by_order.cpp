#include <algorithm>

#include "ocr/print/ties.h"

namespace idlens::ocr {
namespace {

using namespace std::chrono;

struct Dated {
  const Phrase* value;
  sys_days day;
};

std::optional<sys_days> day_of(const std::string& iso) {
  const std::optional<year_month_day> date = mrz::parse_iso_date(iso);
  return date ? std::optional(sys_days(*date)) : std::nullopt;
}

/// Documents are valid for a whole number of years, give or take a day.
bool is_anniversary(sys_days issue, sys_days expiry) {
  const auto rest = (expiry - issue + days(2)) % years(1);
  return expiry - issue > days(300) && expiry - issue < years(21) && rest < days(4);
}

void settle_date_order(Ties& ties) {
  for (const Phrase& value : ties.page.values) {
    if (!ties.date_order && value.date && doubt_of(value.letters) < 0.5F) ties.date_order = value.date->order;
  }
}

}  // namespace

void tie_dates_by_order(Ties& ties, const mrz::Document* zone, year_month_day today) {
  settle_date_order(ties);
  const auto read = [&](const Phrase& value, mrz::DateRole role) {
    return day_of(value.date->iso(ties.date_order.value_or(mrz::DateOrder::kDayFirst), role, today));
  };
  const auto known = [&](std::string_view field, mrz::DateRole role) {
    if (const Phrase* value = ties.value_of(field)) return read(*value, role);
    return zone != nullptr ? day_of(zone->value(field).value_or("")) : std::nullopt;
  };
  const auto free_dates = [&] {
    std::vector<Dated> dates;
    for (const Phrase& value : ties.page.values) {
      const Phrase* label = ties.label_before(value);
      if (!value.date || !ties.is_free(value) || (label != nullptr && label->meaning == "unread")) continue;
      // With no century, a date up to 15 years ahead is an expiry, and any other is past.
      if (const auto day = read(value, mrz::DateRole::kExpiry); day && *day < sys_days(today) + years(15)) {
        dates.push_back({&value, *day});
      } else if (const auto past = read(value, mrz::DateRole::kPast)) {
        dates.push_back({&value, *past});
      }
    }
    std::ranges::stable_sort(dates, {}, &Dated::day);
    return dates;
  };

  std::vector<Dated> dates = free_dates();
  std::optional<sys_days> expiry = known("expiry_date", mrz::DateRole::kExpiry);
  if (!known("birth_date", mrz::DateRole::kPast) && !dates.empty()) {
    // No document is valid for so long, so it is no date of issue.
    const sys_days latest = std::max(expiry.value_or(dates.back().day), dates.back().day);
    if (latest - dates.front().day > years(16))
      ties.tie("birth_date", dates.front().value, Grounds::kPosition);
  }
  const std::optional<sys_days> birth = known("birth_date", mrz::DateRole::kPast);
  const std::optional<sys_days> issue = known("issue_date", mrz::DateRole::kPast);
  if (!birth && !expiry) return;
  dates = free_dates();
  std::erase_if(
      dates, [&](const Dated& date) { return date.day <= birth || date.day == expiry || date.day == issue; });
  if (dates.empty()) return;

  const Dated& last = dates.back();
  const Phrase* last_label = ties.label_before(*last.value);
  if (!expiry && (issue ? last.day > issue
                        : dates.front().day != last.day || last.day > today || last_label == nullptr)) {
    ties.tie(
        "expiry_date", last.value,
        is_anniversary(issue.value_or(dates.front().day), last.day) ? Grounds::kLabel : Grounds::kPosition);
    expiry = last.day;
  }
  std::erase_if(dates, [&](const Dated& date) { return date.day > today || (expiry && date.day >= expiry); });
  const auto exact = std::ranges::find_if(
      dates, [&](const Dated& date) { return expiry && is_anniversary(date.day, *expiry); });
  if (exact != dates.end()) ties.tie("issue_date", exact->value, Grounds::kLabel);
  if (!dates.empty()) ties.tie("issue_date", dates.back().value, Grounds::kPosition);
}

}  // namespace idlens::ocr
