#include "mrz/birth_century.h"

#include <algorithm>

#include "mrz/dates.h"

namespace idlens::mrz {
namespace {

using std::chrono::year_month_day;

/// Nobody younger gets a licence to drive, or a Russian internal passport.
constexpr int kOldEnough = 14;
/// No child's document lasts to this age, though those of the old are issued for 30 to 60 years.
constexpr int kLongPastChildhood = 30;

/// What stands before the six digits of the birth date in the personal number of someone born in the 1900s.
struct NumberOpening {
  std::string_view issuer;
  std::string_view prefix;
};

// Bulgaria and Poland add to the month instead, for a birth in the 2000s.
constexpr NumberOpening kOpeningsOf1900s[] = {{"BGR", ""},  {"EST", "3"}, {"EST", "4"}, {"LTU", "3"},
                                              {"LTU", "4"}, {"POL", ""},  {"ROU", "1"}, {"ROU", "2"}};

bool is_numbered_for_1900s(const Document& document, const std::string& birth) {
  const std::string digits = birth.substr(2, 2) + birth.substr(5, 2) + birth.substr(8, 2);
  const auto opens_a_number = [&](const NumberOpening& opening) {
    const auto opens = [&](std::string_view field) {
      return document.text(field).starts_with(std::string(opening.prefix) + digits);
    };
    return opening.issuer == document.text("issuing_state") &&
           (opens("personal_number") || opens("optional_data") || opens("optional_data_2"));
  };
  return std::ranges::any_of(kOpeningsOf1900s, opens_a_number);
}

bool is_no_childs(const Document& document, const std::string& birth, year_month_day today) {
  const year_month_day issued = parse_iso_date(document.text("issue_date")).value_or(today);
  if (age(birth, issued).value_or(kOldEnough) >= kOldEnough) return false;
  const auto expiry = parse_iso_date(document.text("expiry_date"));
  return document.kind == "driver_license" || document.layout->opening.patterns.front() == "PNRUS" ||
         (expiry && age(birth, *expiry).value_or(0) >= kLongPastChildhood);
}

}  // namespace

void settle_birth_century(Document& document, year_month_day today) {
  Field* field = document.find("birth_date");
  const std::string birth(document.text("birth_date"));
  // 1900 had no leap day.
  if (!birth.starts_with("20") || birth == "2000-02-29" || !document.checks_pass()) return;
  const auto follows = [&](std::string_view name) { return is_after(birth, document.text(name)); };
  if (follows("issue_date") || follows("expiry_date") || is_no_childs(document, birth, today) ||
      is_numbered_for_1900s(document, birth)) {
    field->value = "19" + birth.substr(2);
  }
}

}  // namespace idlens::mrz
