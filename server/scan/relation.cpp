#include "server/scan/relation.h"

#include <algorithm>
#include <initializer_list>

namespace idlens::server {
namespace {

int count(const Comparison& comparison, std::initializer_list<std::string_view> names, Agreement outcome) {
  return std::ranges::count_if(names, [&](std::string_view name) { return comparison.of(name) == outcome; });
}

int count_on_holder(const Comparison& comparison, Agreement outcome) {
  return count(comparison, {"surname", "given_names", "birth_date"}, outcome);
}

/// Titles and codes do not tell these cards apart reliably.
std::string_view family_of(std::string_view kind) {
  return kind == "residence_permit" || kind == "other" ? "id_card" : kind;
}

bool kinds_differ(const FoundFace& a, const FoundFace& b) {
  bool compared = false;
  for (const std::string_view first : {kind_by_zone(a.zone), a.kind}) {
    for (const std::string_view second : {kind_by_zone(b.zone), b.kind}) {
      if (first.empty() || second.empty()) continue;
      if (family_of(first) == family_of(second)) return false;
      compared = true;
    }
  }
  return compared;
}

/// Without the number, it takes two other things. Twins share all but their given names.
bool is_tied_by_other_fields(const Comparison& comparison) {
  if (comparison.of("given_names") == Agreement::kDoubted) return false;
  const int name = count(comparison, {"surname", "given_names"}, Agreement::kAgrees) > 0 ? 1 : 0;
  const int ties =
      name + count(comparison, {"birth_date", "expiry_date", "personal_number"}, Agreement::kAgrees);
  return ties - std::ssize(comparison.fields_that(Agreement::kDoubted)) >= 2;
}

Relation relation_by(const Comparison& comparison, const FoundFace& a, const FoundFace& b) {
  // A document has one zone and one barcode, so two that differ at all are two documents.
  const bool both_have_zones = a.zone.document && b.zone.document;
  const bool repeats_a_source = both_have_zones || (!a.barcode.empty() && !b.barcode.empty());
  // One difference under one number is one document that contradicts itself.
  const std::size_t differences_allowed = comparison.is_same("document_number") && !repeats_a_source ? 1 : 0;
  if (comparison.fields_that(Agreement::kDiffers).size() > differences_allowed) {
    return count_on_holder(comparison, Agreement::kDiffers) > 0 ? Relation::kOtherHolder
                                                                : Relation::kOtherDocument;
  }
  // A visa may carry the number of the passport that it is in.
  const std::string_view first_kind = kind_by_zone(a.zone);
  const std::string_view second_kind = kind_by_zone(b.zone);
  if (!first_kind.empty() && !second_kind.empty() && first_kind != second_kind)
    return Relation::kOtherDocument;

  // A passport card is titled a passport, but a passport may also carry its holder's card number.
  if (kinds_differ(a, b) && comparison.of("expiry_date") != Agreement::kAgrees) return Relation::kInDoubt;

  if (comparison.of("document_number") == Agreement::kAgrees) {
    const int against =
        count_on_holder(comparison, Agreement::kDoubted) + count_on_holder(comparison, Agreement::kDiffers);
    const bool may_be_someone_else = against > 1 && count_on_holder(comparison, Agreement::kAgrees) == 0;
    return may_be_someone_else ? Relation::kInDoubt : Relation::kSameDocument;
  }
  if (kinds_differ(a, b)) return Relation::kInDoubt;
  if (is_tied_by_other_fields(comparison)) return Relation::kSameDocument;
  return repeats_a_source || !comparison.fields_that(Agreement::kDoubted).empty() ? Relation::kInDoubt
                                                                                  : Relation::kNothingAgainst;
}

}  // namespace

Related relate(const FoundFace& a, const FoundFace& b) {
  Comparison comparison(accounts_of(a), accounts_of(b));
  return {relation_by(comparison, a, b), std::move(comparison)};
}

}  // namespace idlens::server
