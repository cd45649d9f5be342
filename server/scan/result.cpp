#include "server/scan/result.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "mrz/dates.h"
#include "mrz/states.h"
#include "server/base64.h"
#include "server/iso_time.h"
#include "server/scan/advice.h"
#include "server/scan/findings.h"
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

OrderedJson meta_section(const Findings& findings, const ScanContext& context) {
  return {{"schema_version", "1.0"},
          {"id", nullptr},
          {"status", findings.status()},
          {"confidence", confidence_name(findings.confidence())},
          // Whole, because typed clients of doc.cheap take it for an integer.
          {"timing", {{"total_ms", std::lround(std::ceil(context.time_taken.count()))}}},
          {"created_at", iso_time(context.created_at)},
          {"expires_at", nullptr},
          {"reference", nullptr}};
}

OrderedJson document_section(const Findings& findings, year_month_day today) {
  const Accounts& accounts = findings.document.accounts;
  const auto state = sure_value(accounts, "issuing_state");
  const auto expiry = sure_value(accounts, "expiry_date");
  return {{"kind", or_null(findings.kind())},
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

OrderedJson mrz_section(const Findings& findings) {
  const ocr::Reading& zone = findings.document.zone();
  OrderedJson checks = OrderedJson::array();
  if (zone.document) {
    for (const mrz::Check& check : zone.document->checks) {
      checks.push_back({{"name", check.name}, {"passed", check.passed}});
    }
  }
  return {{"status", findings.zone_status()},
          {"reason", or_null(findings.why_zone_failed())},
          {"layout", or_null(zone.document ? zone.document->layout->name : "")},
          {"lines", zone.lines},
          {"text", or_null(fmt::to_string(fmt::join(zone.lines, "\n")))},
          {"checks", std::move(checks)},
          {"corrections", OrderedJson::array()}};
}

OrderedJson authenticity_section(const Findings& findings) {
  OrderedJson checks = OrderedJson::array();
  for (const CrossCheck& check : findings.checks)
    checks.push_back({{"name", check.name}, {"result", result_name(check.result)}, {"detail", check.detail}});
  return {{"overall", findings.authenticity()}, {"checks", std::move(checks)}};
}

std::string advice_on(const PhotoFault& fault, const ScanContext& context) {
  return name_place(fault.place, context.has_back) + advice_for(fault.issue, fault.cut_sides);
}

OrderedJson quality_section(const Findings& findings, const ScanContext& context) {
  OrderedJson issues = OrderedJson::array();
  for (const PhotoFault& fault : findings.faults) {
    issues.push_back(
        placed({{"code", issue_code(fault.issue)}, {"advice", advice_on(fault, context)}}, fault.place));
  }
  return {{"overall", findings.quality()}, {"issues", std::move(issues)}};
}

OrderedJson retake_section(const PhotoFault* fault, const ScanContext& context) {
  if (fault == nullptr) return nullptr;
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
                             {"kind", or_null(face->likeliest_kind())},
                             {"differs_in", related.comparison.fields_that(Agreement::kDiffers)},
                             {"box", corners_of(box_around(accounts_of(*face)))}},
                            face->place()));
  }
  return listed;
}

OrderedJson images_section(const FoundFace* face) {
  const auto url_of = [&](std::string ocr::Face::*jpeg) -> OrderedJson {
    if (face == nullptr || (face->*jpeg).empty()) return nullptr;
    return "data:image/jpeg;base64," + encode_base64(face->*jpeg);
  };
  return {{"main_photo", url_of(&ocr::Face::portrait_jpeg)},
          {"document_crop", url_of(&ocr::Face::document_jpeg)}};
}

}  // namespace

OrderedJson result_of(std::vector<FoundFace> faces, const ScanContext& context) {
  const Findings findings = findings_of(faces, context);
  return {{"scan_id", nullptr},
          {"meta", meta_section(findings, context)},
          {"document", document_section(findings, context.today())},
          {"holder", holder_section(findings.document.accounts, context.today())},
          {"fields", fields_section(findings.document.accounts)},
          {"mrz", mrz_section(findings)},
          {"quality", quality_section(findings, context)},
          {"authenticity", authenticity_section(findings)},
          {"other_documents", other_documents_section(findings.document.others)},
          {"retake", retake_section(findings.retake(), context)},
          {"images", images_section(findings.pictured_face())}};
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

}  // namespace idlens::server
