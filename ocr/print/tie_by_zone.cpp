#include <algorithm>

#include "mrz/transliteration.h"
#include "ocr/print/ties.h"

namespace idlens::ocr {
namespace {

void tie_name(Ties& ties, std::string_view field, const mrz::Document& zone) {
  const std::string name = zone.value(field).value_or("");
  if (name.empty()) return;
  for (const Phrase& value : ties.page.values) {
    if (!ties.is_free(value)) continue;
    // A long name runs over two lines, and a truncated zone matches its first line too.
    for (auto lines = ties.with_continuation(&value, 2); !lines.empty(); lines.pop_back()) {
      std::string printed = spell(after_slash(value.letters));
      if (lines.size() > 1) printed.append(" ").append(spell(lines.back()->letters));
      if (mrz::name_matches(printed, name, zone.name_may_be_truncated))
        return ties.tie(field, lines, Grounds::kZone);
    }
  }
}

void tie_date(Ties& ties, std::string_view field, const mrz::Document& zone,
              std::chrono::year_month_day today) {
  const std::string wanted = zone.value(field).value_or("");
  for (const mrz::DateOrder order : {mrz::DateOrder::kDayFirst, mrz::DateOrder::kMonthFirst}) {
    const Phrase* value = ties.first_free([&](const Phrase& phrase) {
      // The zone prints no century.
      return phrase.date && !wanted.empty() &&
             phrase.date->iso(order, mrz::DateRole::kPast, today).ends_with(wanted.substr(2));
    });
    if (value == nullptr) continue;
    if (value->date->is_ambiguous) ties.date_order = order;
    return ties.tie(field, value, Grounds::kZone);
  }
}

}  // namespace

void tie_by_zone(Ties& ties, const mrz::Document& zone, std::chrono::year_month_day today) {
  for (const std::string_view field : {"surname", "given_names"}) tie_name(ties, field, zone);
  for (const std::string_view field : {"birth_date", "expiry_date"}) tie_date(ties, field, zone, today);
  for (const std::string_view field : {"document_number", "personal_number"}) {
    const std::string wanted = mrz::bare_number(zone.value(field).value_or(""));
    ties.tie(field, ties.first_free([&](const Phrase& value) {
      return wanted.size() > 4 && mrz::bare_number(value.text) == wanted;
    }),
             Grounds::kZone);
  }
}

}  // namespace idlens::ocr
