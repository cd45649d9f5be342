#include "server/scan/likeness.h"

#include <algorithm>

#include "mrz/transliteration.h"
#include "server/scan/name_likeness.h"

namespace idlens::server {
namespace {

/// A series or a check digit is often written in one place and not in another.
bool one_holds_the_other(const std::string& a, const std::string& b) {
  constexpr std::size_t kShortestNumber = 6;
  return std::min(a.size(), b.size()) >= kShortestNumber &&
         (a.find(b) != std::string::npos || b.find(a) != std::string::npos);
}

bool has_number(const Account& account, const std::string& number) {
  return std::ranges::any_of(account.fields, [&](const ocr::ReadField& field) {
    return !field.name.ends_with("_date") && one_holds_the_other(mrz::bare_number(field.value), number);
  });
}

Likeness likeness_of_numbers(Claim a, Claim b) {
  const std::string first = mrz::bare_number(a.field.value);
  const std::string second = mrz::bare_number(b.field.value);
  if (first.empty() || second.empty()) return Likeness::kUnknown;
  if (first == second) return Likeness::kSame;
  if (a.field.name == "personal_number") {
    // A zone's personal number is whatever its issuer chose to put there.
    return one_holds_the_other(first, second) ? Likeness::kAlike : Likeness::kUnknown;
  }
  if (a.account.source == b.account.source && a.account.source != Source::kPrint) return Likeness::kDifferent;
  if (has_number(a.account, second) || has_number(b.account, first)) return Likeness::kAlike;
  return a.account.number_may_be_another || b.account.number_may_be_another ? Likeness::kUnknown
                                                                            : Likeness::kDifferent;
}

Likeness likeness_of_dates(Claim a, Claim b) {
  const std::string_view first = a.field.value;
  const std::string_view second = b.field.value;
  if (first == second) return Likeness::kSame;
  constexpr std::size_t kCentury = 2;
  if (std::min(first.size(), second.size()) < kCentury) return Likeness::kUnknown;
  const auto may_be_equal = [](char x, char y) { return x == y || x == 'X' || y == 'X'; };
  if (std::ranges::equal(first.substr(kCentury), second.substr(kCentury), may_be_equal)) {
    return Likeness::kAlike;
  }
  // The month in the old French card's zone is that of the application.
  const bool is_month_of_issue =
      a.field.name == "issue_date" && (first.ends_with('X') || second.ends_with('X'));
  return is_month_of_issue ? Likeness::kUnknown : Likeness::kDifferent;
}

}  // namespace

Likeness likeness(Claim a, Claim b) {
  const std::string_view name = a.field.name;
  if (is_name_field(name)) return likeness_of_names(a, b);
  if (name.ends_with("_number")) return likeness_of_numbers(a, b);
  if (name.ends_with("_date")) return likeness_of_dates(a, b);
  if (a.field.value == b.field.value) return Likeness::kSame;
  // Some zones leave the sex out, which reads as X.
  const auto is_left_out = [](Claim claim) {
    return claim.field.name == "sex" && claim.field.value == "X" && claim.account.source != Source::kPrint;
  };
  return is_left_out(a) || is_left_out(b) ? Likeness::kUnknown : Likeness::kDifferent;
}

}  // namespace idlens::server
