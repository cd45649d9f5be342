#include "server/scan/authenticity.h"

#include <fmt/format.h>

#include <algorithm>

#include "mrz/dates.h"
#include "server/scan/sure_values.h"

namespace idlens::server {
namespace {

using Result = CrossCheck::Result;
using MaybeCheck = std::optional<CrossCheck>;

const char* oddity_detail(mrz::Oddity oddity) {
  switch (oddity) {
    case mrz::Oddity::kUnknownDocumentCode:
      return "is not a code that issuers are known to use";
    case mrz::Oddity::kUnknownState:
      return "is not the code of a known state or organisation";
    case mrz::Oddity::kImpossibleDate:
      return "is not a date in the calendar";
    case mrz::Oddity::kCharacterOutOfClass:
      return "holds a character that its place does not allow";
    case mrz::Oddity::kTextInNamePadding:
      break;
  }
  return "has letters where only padding should be";
}

std::vector<CrossCheck> check_zone(const ocr::Reading& zone) {
  std::vector<CrossCheck> checks;
  if (!is_read(zone)) return checks;
  if (zone.verdict != ocr::Verdict::kPassed) {
    std::vector<std::string_view> failed;
    for (const mrz::Check& check : zone.document->checks) {
      if (!check.passed) failed.push_back(check.name);
    }
    checks.push_back(
        {"check_digits", Result::kFail, fmt::format("A check digit fails: {}.", fmt::join(failed, ", "))});
  } else if (!zone.document->checks.empty()) {
    checks.push_back({"check_digits", Result::kPass, "Every check digit holds."});
  }
  for (const mrz::Warning& warning : zone.document->warnings) {
    checks.push_back({mrz::oddity_code(warning.oddity), Result::kWarn,
                      fmt::format("{} {}.", warning.field, oddity_detail(warning.oddity))});
  }
  return checks;
}

MaybeCheck check_agreement(std::string_view name, std::string_view parties, const Comparison& comparison) {
  const auto say = [&](std::string_view verb, const std::vector<std::string_view>& fields) {
    return fmt::format("{} {} on {}.", parties, verb, fmt::join(fields, ", "));
  };
  if (const auto fields = comparison.fields_that(Agreement::kDiffers); !fields.empty()) {
    return CrossCheck{name, Result::kFail, say("disagree", fields), true};
  }
  if (const auto fields = comparison.fields_that(Agreement::kDoubted); !fields.empty()) {
    return CrossCheck{name, Result::kWarn, say("seem to disagree", fields) + " It may be a misreading."};
  }
  const auto fields = comparison.fields_that(Agreement::kAgrees);
  return fields.empty() ? MaybeCheck() : CrossCheck{name, Result::kPass, say("agree", fields)};
}

Comparison compare_sources(const MergedDocument& document, Source first, Source second) {
  return {from_source(document.accounts, first), from_source(document.accounts, second)};
}

MaybeCheck check_sides(const MergedDocument& document, const ScanContext& context) {
  constexpr std::string_view kName = "sides_match";
  for (const Image image : {Image::kFront, Image::kBack}) {
    if (!context.has_back || document.has_face_in(image)) continue;
    const auto is_another = [&](const OtherFace& other) {
      return other.face->image == image && other.related.relation >= Relation::kOtherDocument;
    };
    if (std::ranges::any_of(document.others, is_another)) {
      return CrossCheck{kName, Result::kFail, "The front and back images are of different documents.", true};
    }
    // When only the zone is read, a side without one is expected to give nothing.
    if (context.mode == ocr::Mode::kZone) return std::nullopt;
    return CrossCheck{
        kName, Result::kWarn,
        fmt::format("Nothing in the {} image could be tied to this document.", image_name(image))};
  }
  if (document.untied != nullptr) {
    return CrossCheck{kName, Result::kWarn,
                      "The sides share too little to show that they are one document. The second side's "
                      "values are in fields alone."};
  }
  const auto has_zone = [](const FoundFace* face) { return is_read(face->zone); };
  if (context.has_back && std::ranges::all_of(document.faces, has_zone)) {
    return CrossCheck{kName, Result::kWarn, "Both images show the same side."};
  }
  return check_agreement(kName, "The sides", document.between_faces);
}

MaybeCheck check_for_others(const MergedDocument& document) {
  if (document.others.empty()) return std::nullopt;
  const auto is_anothers = [](const OtherFace& other) {
    return other.related.relation == Relation::kOtherHolder;
  };
  return CrossCheck{"single_document", Result::kWarn,
                    std::ranges::any_of(document.others, is_anothers)
                        ? "A document with another holder's details was also found, and left out."
                        : "What may be another document was also found, and left out."};
}

MaybeCheck check_date_order(const Accounts& accounts, const ScanContext& context) {
  constexpr std::string_view kName = "dates_in_order";
  // It is already tomorrow in part of the world.
  const auto tomorrow = day_of(context.created_at + std::chrono::days(1));
  const std::string latest_today =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(tomorrow.year()),
                  static_cast<unsigned>(tomorrow.month()), static_cast<unsigned>(tomorrow.day()));
  const auto date_of = [&](std::string_view name) {
    return name == "today" ? latest_today : sure_value(accounts, name);
  };
  bool compared = false;
  for (const auto& [earlier, later] :
       {std::pair("issue_date", "expiry_date"), std::pair("issue_date", "today"),
        std::pair("birth_date", "today"), std::pair("birth_date", "issue_date"),
        std::pair("birth_date", "expiry_date")}) {
    const auto first = date_of(earlier);
    const auto second = date_of(later);
    if (!first || !second) continue;
    if (mrz::is_after(*first, *second)) {
      return CrossCheck{kName, Result::kFail, fmt::format("{} is after {}.", earlier, later)};
    }
    compared = true;
  }
  return compared ? CrossCheck{kName, Result::kPass, "The dates are in order."} : MaybeCheck();
}

MaybeCheck check_expiry(const Accounts& accounts, const ScanContext& context) {
  const auto expiry = sure_value(accounts, "expiry_date");
  const auto is_expired = expiry ? mrz::is_expired(*expiry, context.today()) : std::nullopt;
  if (!is_expired) return std::nullopt;
  return *is_expired ? CrossCheck{"not_expired", Result::kWarn, "The document has expired."}
                     : CrossCheck{"not_expired", Result::kPass, "The document has not expired."};
}

MaybeCheck check_country(const std::optional<std::string>& issuer, const ScanContext& context) {
  constexpr std::string_view kName = "expected_country";
  if (!context.expect_country) return std::nullopt;
  if (!issuer) return CrossCheck{kName, Result::kWarn, "The issuing state could not be read."};
  return issuer == context.expect_country
             ? CrossCheck{kName, Result::kPass, "The issuing state is the one expected."}
             : CrossCheck{kName, Result::kFail, "The issuing state is not the one expected."};
}

MaybeCheck check_for_specimen(const MergedDocument& document, const std::optional<std::string>& issuer) {
  const bool is_specimen = issuer == "UTO" ||
                           std::ranges::any_of(document.faces, &FoundFace::marked_specimen) ||
                           sure_value(document.accounts, "surname") == "SPECIMEN";
  if (!is_specimen) return std::nullopt;
  return CrossCheck{"specimen", Result::kWarn, "The document is marked as a specimen."};
}

}  // namespace

std::string_view result_name(Result result) {
  if (result == Result::kPass) return "pass";
  return result == Result::kWarn ? "warn" : "fail";
}

std::vector<CrossCheck> cross_check(const MergedDocument& document, const ScanContext& context) {
  if (!document.is_recognized()) return {};
  std::vector<CrossCheck> checks = check_zone(document.zone());
  const auto issuer = sure_value(document.accounts, "issuing_state");
  for (const MaybeCheck& check : {
           check_agreement("mrz_matches_print", "The zone and the print",
                           compare_sources(document, Source::kZone, Source::kPrint)),
           check_agreement("mrz_matches_barcode", "The zone and the barcode",
                           compare_sources(document, Source::kZone, Source::kBarcode)),
           check_agreement("barcode_matches_print", "The barcode and the print",
                           compare_sources(document, Source::kBarcode, Source::kPrint)),
           check_sides(document, context),
           check_for_others(document),
           check_date_order(document.accounts, context),
           check_expiry(document.accounts, context),
           check_country(issuer, context),
           check_for_specimen(document, issuer),
       }) {
    if (check) checks.push_back(*check);
  }
  return checks;
}

}  // namespace idlens::server
