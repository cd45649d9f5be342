#include "server/scan/sure_values.h"

#include <algorithm>

#include "mrz/dates.h"
#include "server/scan/likeness.h"
#include "server/scan/name_likeness.h"
#include "server/scan/printed_name.h"

namespace idlens::server {
namespace {

using ocr::Confidence;
using Claims = std::vector<Claim>;

Claims claims_of(const Accounts& accounts, std::string_view name) {
  Claims claims;
  for (const Account& account : accounts) {
    // The print gives a nationality in words, and the result gives a code.
    if (account.source == Source::kPrint && name == "nationality") continue;
    if (const ocr::ReadField* field = account.find(name)) claims.push_back({account, *field});
  }
  return claims;
}

bool is_sure(Claim claim, const Claims& all) {
  if (claim.field.confidence == Confidence::kHigh) return true;
  return std::ranges::any_of(all, [&](Claim other) {
    return other.account.source != claim.account.source &&
           std::max(other.field.confidence, claim.field.confidence) >= Confidence::kMedium &&
           likeness(claim, other) == Likeness::kSame;
  });
}

/// By a source that is trusted as much and was read as well, or is trusted more and was read fairly.
bool is_contradicted(Claim claim, const Claims& all) {
  return std::ranges::any_of(all, [&](Claim other) {
    const bool counts =
        other.account.source < claim.account.source
            ? other.field.confidence >= Confidence::kMedium
            : other.field.confidence == Confidence::kHigh && (other.account.source == claim.account.source ||
                                                              claim.field.confidence != Confidence::kHigh);
    return counts && likeness(claim, other) == Likeness::kDifferent;
  });
}

/// A zone has no century, and may lack a day.
std::string completed_date(Claim in_zone, const Claims& all) {
  for (const Claim other : all) {
    const std::string& date = other.field.value;
    if (other.account.source != Source::kZone && other.field.confidence == Confidence::kHigh &&
        (date.starts_with("19") || date.starts_with("20")) && mrz::parse_iso_date(date) &&
        likeness(in_zone, other) == Likeness::kAlike) {
      return date;
    }
  }
  return in_zone.field.value;
}

}  // namespace

std::optional<std::string> sure_value(const Accounts& accounts, std::string_view name) {
  const Claims all = claims_of(accounts, name);
  const auto chosen = std::ranges::find_if(all, [&](Claim claim) { return is_sure(claim, all); });
  if (chosen == all.end() || is_contradicted(*chosen, all)) return std::nullopt;
  if (chosen->account.source == Source::kZone && name.ends_with("_date")) return completed_date(*chosen, all);
  if (chosen->account.source != Source::kPrint && is_name_field(name)) {
    for (const Account& account : accounts) {
      if (account.source != Source::kPrint) continue;
      if (auto printed = name_as_printed(*chosen, account)) return printed;
    }
  }
  return chosen->field.value;
}

}  // namespace idlens::server
