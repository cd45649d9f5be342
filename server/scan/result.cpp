#include "server/scan/result.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "mrz/dates.h"
#include "mrz/states.h"
#include "server/base64.h"
#include "server/iso_time.h"
#include "server/scan/advice.h"
#include "server/scan/authenticity.h"
#include "server/scan/photo_faults.h"
#include "server/scan/sure_values.h"

namespace idlens::server {
namespace {

using ocr::Confidence;
using ocr::Verdict;
using std::chrono::year_month_day;

template <typename Value>
OrderedJson or_null(const std::optional<Value>& value) {
  return value ? OrderedJson(*value) : OrderedJson();
}

OrderedJson or_null(std::string_view text) { return text.empty() ? OrderedJson() : OrderedJson(text); }

const char* confidence_name(Confidence confidence) {
  if (confidence == Confidence::kHigh) return "high";
  return confidence == Confidence::kMedium ? "medium" : "low";
}

OrderedJson corners_of(const std::optional<ocr::Quad>& box) {
  OrderedJson corners;
  if (!box) return corners;
  for (const ocr::Point& corner : *box) corners.push_back({std::lround(corner.x), std::lround(corner.y)});
  return corners;
}

OrderedJson placed(OrderedJson object, Place place) {
  object["image"] = image_name(place.image);
  object["page"] = place.page;
  return object;
}

const char* status_of(const MergedDocument& document) {
  if (document.is_recognized()) return "recognized";
  if (document.faces.empty()) return "no_document_found";
  return document.zone().verdict == Verdict::kUnsupported ? "unsupported_document" : "unreadable";
}

Confidence confidence_in(const MergedDocument& document, bool has_conflict) {
  if (!document.is_recognized()) return Confidence::kLow;
  const Verdict verdict = document.zone().verdict;
  const bool is_checked = verdict == Verdict::kPassed ||
                          (verdict == Verdict::kAbsent && document.recognition == Recognition::kByBarcode);
  return is_checked && !has_conflict ? Confidence::kHigh : Confidence::kMedium;
}

OrderedJson meta_section(const MergedDocument& document, bool has_conflict, const ScanContext& context) {
  return {{"schema_version", "1.0"},
          {"id", nullptr},
          {"status", status_of(document)},
          {"confidence", confidence_name(confidence_in(document, has_conflict))},
          // Whole, because typed clients of doc.cheap take it for an integer.
          {"timing", {{"total_ms", std::lround(std::ceil(context.time_taken.count()))}}},
          {"created_at", iso_time(context.created_at)},
          {"expires_at", nullptr},
          {"reference", nullptr}};
}

std::string_view kind_of(const ocr::Face& face) {
  const std::string_view kind = kind_by_zone(face.zone);
  return kind.empty() ? face.kind : kind;
}

std::string_view kind_of(const MergedDocument& document) {
  for (const FoundFace* face : document.faces) {
    if (face != document.untied && !kind_of(*face).empty()) return kind_of(*face);
  }
  return {};
}

OrderedJson document_section(const MergedDocument& document, year_month_day today) {
  const Accounts& accounts = document.accounts;
  const auto state = sure_value(accounts, "issuing_state");
  const auto expiry = sure_value(accounts, "expiry_date");
  return {{"kind", or_null(kind_of(document))},
          {"country", or_null(state)},
          {"country_name", or_null(state ? mrz::state_name(*state) : std::nullopt)},
          {"issuing_state", or_null(state)},
          {"number", or_null(sure_value(accounts, "document_number"))},
          {"issue_date", or_null(sure_value(accounts, "issue_date"))},
          {"expiry_date", or_null(expiry)},
          {"is_expired", or_null(expiry ? mrz::is_expired(*expiry, today) : std::nullopt)},
          {"days_remaining", or_null(expiry ? mrz::days_remaining(*expiry, today) : std::nullopt)}};
}

OrderedJson holder_section(const Accounts& accounts, year_month_day today) {
  const auto surname = sure_value(accounts, "surname");
  const auto given_names = sure_value(accounts, "given_names");
  const auto birth = sure_value(accounts, "birth_date");
  const std::optional<std::string> full_name =
      surname && given_names ? *given_names + (surname->empty() || given_names->empty() ? "" : " ") + *surname
                             : sure_value(accounts, "full_name");
  return {{"surname", or_null(surname)},
          {"given_names", or_null(given_names)},
          {"full_name", or_null(full_name)},
          {"birth_date", or_null(birth)},
          {"sex", or_null(sure_value(accounts, "sex"))},
          {"nationality", or_null(sure_value(accounts, "nationality"))},
          {"age", or_null(birth ? mrz::age(*birth, today) : std::nullopt)}};
}

OrderedJson fields_section(const Accounts& accounts) {
  OrderedJson fields = OrderedJson::array();
  for (const Account& account : accounts) {
    for (const ocr::ReadField& field : account.fields) {
      fields.push_back(placed({{"name", field.name},
                               {"value", field.value},
                               {"source", source_name(account.source)},
                               {"confidence", confidence_name(field.confidence)},
                               {"box", corners_of(field.box)}},
                              account.place));
    }
  }
  return fields;
}

/// Empty for a zone that passed or is absent.
std::string_view reason_for_failing(Verdict verdict, bool has_conflict) {
  switch (verdict) {
    case Verdict::kPassed:
      return has_conflict ? "conflict" : "";
    case Verdict::kCheckDigit:
      return "check_digit";
    case Verdict::kUncertain:
      return "uncertain";
    case Verdict::kCropped:
      return "cropped";
    case Verdict::kUnsupported:
      return "unsupported_layout";
    case Verdict::kAbsent:
      break;
  }
  return "";
}

OrderedJson mrz_section(const ocr::Reading& zone, bool has_conflict) {
  OrderedJson checks = OrderedJson::array();
  if (zone.document) {
    for (const mrz::Check& check : zone.document->checks) {
      checks.push_back({{"name", check.name}, {"passed", check.passed}});
    }
  }
  const std::string_view reason = reason_for_failing(zone.verdict, has_conflict);
  const char* status = zone.verdict == Verdict::kAbsent ? "absent" : reason.empty() ? "passed" : "failed";
  return {{"status", status},
          {"reason", or_null(reason)},
          {"layout", or_null(zone.document ? zone.document->layout->name : "")},
          {"lines", zone.lines},
          {"text", or_null(fmt::to_string(fmt::join(zone.lines, "\n")))},
          {"checks", std::move(checks)},
          {"corrections", OrderedJson::array()}};
}

OrderedJson authenticity_section(const std::vector<CrossCheck>& checks, const MergedDocument& document) {
  const auto name_of = [](CrossCheck::Result result) {
    return std::array{"pass", "warn", "fail"}[static_cast<int>(result)];
  };
  OrderedJson listed = OrderedJson::array();
  auto worst = CrossCheck::Result::kPass;
  for (const CrossCheck& check : checks) {
    listed.push_back({{"name", check.name}, {"result", name_of(check.result)}, {"detail", check.detail}});
    worst = std::max(worst, check.result);
  }
  const bool was_checked = !checks.empty() || is_read(document.zone());
  return {{"overall", was_checked ? name_of(worst) : "not_checked"}, {"checks", std::move(listed)}};
}

std::string advice_on(const PhotoFault& fault, const ScanContext& context) {
  return name_place(fault.place, context.has_back) + advice_for(fault.issue, fault.cut_sides);
}

OrderedJson quality_section(const std::vector<PhotoFault>& faults, const MergedDocument& document,
                            const ScanContext& context) {
  OrderedJson issues = OrderedJson::array();
  for (const PhotoFault& fault : faults) {
    issues.push_back(
        placed({{"code", issue_code(fault.issue)}, {"advice", advice_on(fault, context)}}, fault.place));
  }
  const char* overall = "pass";
  if (!faults.empty()) {
    overall = std::ranges::any_of(faults, &PhotoFault::needs_retake) ? "fail" : "warn";
  } else if (document.faces.empty()) {
    overall = "not_checked";
  } else if (document.zone().verdict == Verdict::kUncertain ||
             (document.zone().verdict == Verdict::kAbsent && !document.is_recognized())) {
    overall = "warn";
  }
  return {{"overall", overall}, {"issues", std::move(issues)}};
}

OrderedJson retake_section(const std::vector<PhotoFault>& faults, const ScanContext& context) {
  const auto fault = std::ranges::find_if(faults, &PhotoFault::needs_retake);
  if (fault == faults.end()) return nullptr;
  OrderedJson sides = OrderedJson::array();
  for (const ocr::Side side : fault->cut_sides) sides.push_back(side_name(side));
  return placed({{"reason", issue_code(fault->issue)},
                 {"sides", std::move(sides)},
                 {"message", advice_on(*fault, context)}},
                fault->place);
}

const char* relation_name(Relation relation) {
  if (relation == Relation::kOtherHolder) return "other_holder";
  return relation == Relation::kOtherDocument ? "other_document" : "unconfirmed";
}

OrderedJson other_documents_section(const std::vector<OtherFace>& others) {
  OrderedJson listed = OrderedJson::array();
  for (const auto& [face, related] : others) {
    listed.push_back(placed({{"relation", relation_name(related.relation)},
                             {"kind", or_null(kind_of(*face))},
                             {"differs_in", related.comparison.fields_that(Agreement::kDiffers)},
                             {"box", corners_of(box_around(accounts_of(*face)))}},
                            face->place()));
  }
  return listed;
}

OrderedJson no_images() { return {{"main_photo", nullptr}, {"document_crop", nullptr}}; }

OrderedJson images_section(const MergedDocument& document) {
  // A face that nothing ties to the document may be someone else's.
  std::vector<const FoundFace*> faces = document.faces;
  std::erase(faces, document.untied);
  // People mean the side with the portrait. The other may have a small copy of it.
  std::ranges::stable_sort(faces, std::greater(), &FoundFace::portrait_share);
  const auto url_of = [&](std::string ocr::Face::*jpeg) -> OrderedJson {
    if (faces.empty() || (faces.front()->*jpeg).empty()) return nullptr;
    return "data:image/jpeg;base64," + encode_base64(faces.front()->*jpeg);
  };
  return {{"main_photo", url_of(&ocr::Face::portrait_jpeg)},
          {"document_crop", url_of(&ocr::Face::document_jpeg)}};
}

}  // namespace

OrderedJson result_of(std::vector<FoundFace> faces, const ScanContext& context) {
  for (FoundFace& face : faces) {
    if (has_false_zone(face)) face.zone = {};
  }
  const MergedDocument document = merge_faces(faces);
  const std::vector<CrossCheck> checks = cross_check(document, context);
  const bool has_conflict = std::ranges::any_of(checks, &CrossCheck::is_conflict);
  const std::vector<PhotoFault> faults = find_photo_faults(faces, document, context);
  return {{"scan_id", nullptr},
          {"meta", meta_section(document, has_conflict, context)},
          {"document", document_section(document, context.today())},
          {"holder", holder_section(document.accounts, context.today())},
          {"fields", fields_section(document.accounts)},
          {"mrz", mrz_section(document.zone(), has_conflict)},
          {"quality", quality_section(faults, document, context)},
          {"authenticity", authenticity_section(checks, document)},
          {"other_documents", other_documents_section(document.others)},
          {"retake", retake_section(faults, context)},
          {"images", images_section(document)}};
}

OrderedJson result_of(const mrz::ParsedText& text, const ScanContext& context) {
  FoundFace face;
  face.zone = {.verdict = text.document.checks_pass() ? Verdict::kPassed : Verdict::kCheckDigit,
               .lines = text.lines,
               .document = text.document,
               .doubt = 0,
               .placement_doubt = 0};
  OrderedJson result = result_of(std::vector{std::move(face)}, context);
  result["quality"]["overall"] = "not_checked";
  for (OrderedJson& field : result["fields"]) field["image"] = field["page"] = nullptr;
  for (const mrz::Correction& correction : text.corrections) {
    result["mrz"]["corrections"].push_back({{"line", correction.line},
                                            {"position", correction.position},
                                            {"from", correction.from},
                                            {"to", correction.to},
                                            {"reason", correction.reason}});
  }
  return result;
}

void mark_stored(OrderedJson& result, std::string_view scan_id, std::chrono::sys_seconds expires_at) {
  result["scan_id"] = scan_id;
  result["meta"]["id"] = scan_id;
  result["meta"]["expires_at"] = iso_time(expires_at);
}

OrderedJson without_images(OrderedJson result) {
  if (result.contains("images")) result["images"] = no_images();
  return result;
}

}  // namespace idlens::server
