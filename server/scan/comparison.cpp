#include "server/scan/comparison.h"

#include <algorithm>
#include <array>

#include "server/scan/likeness.h"
#include "server/scan/name_likeness.h"

namespace idlens::server {
namespace {

/// Not the nationality, which the print gives in words of any language.
constexpr auto kComparedFields =
    std::to_array<std::string_view>({"surname", "given_names", "birth_date", "sex", "personal_number",
                                     "document_number", "issue_date", "expiry_date", "issuing_state"});

const ocr::ReadField* field_for(std::string_view name, const Account& account) {
  const ocr::ReadField* field = account.find(name);
  return field == nullptr && is_name_field(name) ? account.find("full_name") : field;
}

Agreement agreement_by(Likeness found, ocr::Confidence weaker) {
  if (found >= Likeness::kAlike) return Agreement::kAgrees;
  if (found == Likeness::kUnknown || weaker == ocr::Confidence::kLow) return Agreement::kNotCompared;
  return weaker == ocr::Confidence::kHigh ? Agreement::kDiffers : Agreement::kDoubted;
}

}  // namespace

Comparison::Comparison(const Accounts& first, const Accounts& second) {
  for (const Account& a : first) {
    for (const Account& b : second) {
      for (const std::string_view name : kComparedFields) compare(name, a, b);
    }
  }
}

void Comparison::compare(std::string_view name, const Account& first, const Account& second) {
  const ocr::ReadField* a = field_for(name, first);
  const ocr::ReadField* b = field_for(name, second);
  if (a == nullptr || b == nullptr) return;
  const Likeness found = likeness({first, *a}, {second, *b});
  if (found == Likeness::kSame) same_.insert(name);
  outcomes_[name] = std::max(of(name), agreement_by(found, std::min(a->confidence, b->confidence)));
}

Agreement Comparison::of(std::string_view field) const {
  const auto found = outcomes_.find(field);
  return found == outcomes_.end() ? Agreement::kNotCompared : found->second;
}

std::vector<std::string_view> Comparison::fields_that(Agreement agreement) const {
  std::vector<std::string_view> names;
  std::ranges::copy_if(kComparedFields, std::back_inserter(names),
                       [&](std::string_view name) { return of(name) == agreement; });
  return names;
}

void Comparison::add(const Comparison& other) {
  same_.insert(other.same_.begin(), other.same_.end());
  for (const auto& [name, outcome] : other.outcomes_) {
    const bool differs = outcome == Agreement::kDiffers || of(name) == Agreement::kDiffers;
    outcomes_[name] = differs ? Agreement::kDiffers : std::max(of(name), outcome);
  }
}

}  // namespace idlens::server
