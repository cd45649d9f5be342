#include "server/scan/result.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "mrz/dates.h"
#include "mrz/states.h"
#include "server/scan/advice.h"

namespace idlens::server {
namespace {

using ocr::Confidence;
using ocr::Verdict;
using std::chrono::year_month_day;

struct RatedField {
  std::string_view name;
  std::string value;
  Confidence confidence;
  std::optional<ocr::Quad> box;
  std::string_view source = "mrz";
};

/// What a photo and pasted text have in common.
struct Zone {
  Verdict verdict;
  const mrz::Lines& lines;
  const mrz::Document* document;
  std::vector<RatedField> fields;
  std::span<const mrz::Correction> corrections;

  [[nodiscard]] bool recognized() const {
    return verdict == Verdict::kPassed || verdict == Verdict::kCheckDigit;
  }

  /// Callers act on `document` and `holder` unchecked, so there null is better than a doubtful value.
  [[nodiscard]] std::optional<std::string> sure(std::string_view name) const {
    const auto field = std::find_if(fields.begin(), fields.end(), [&](auto& f) { return f.name == name; });
    if (field == fields.end() || field->confidence != Confidence::kHigh) return std::nullopt;
    return field->value;
  }
};

template <typename Value>
OrderedJson or_null(const std::optional<Value>& value) {
  return value ? OrderedJson(*value) : OrderedJson();
}

std::string iso_time(std::chrono::sys_seconds time) {
  return fmt::format("{:%FT%TZ}", fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

double to_tenths(double value) { return std::round(value * 10) / 10; }

const char* confidence_name(Confidence confidence) {
  if (confidence == Confidence::kHigh) return "high";
  return confidence == Confidence::kMedium ? "medium" : "low";
}

struct VerdictWords {
  const char* status;
  const char* mrz_status;
  std::optional<std::string_view> mrz_reason;
};

VerdictWords words_for(Verdict verdict) {
  switch (verdict) {
    case Verdict::kPassed:
      return {"recognized", "passed", std::nullopt};
    case Verdict::kCheckDigit:
      return {"recognized", "failed", "check_digit"};
    case Verdict::kUncertain:
      return {"unreadable", "failed", "uncertain"};
    case Verdict::kCropped:
      return {"unreadable", "failed", "cropped"};
    case Verdict::kUnsupported:
      return {"unsupported_document", "failed", "unsupported_layout"};
    case Verdict::kAbsent:
      break;
  }
  return {"no_document_found", "absent", std::nullopt};
}

OrderedJson meta_section(const Zone& zone, const Timing& timing) {
  const Confidence confidence = zone.verdict == Verdict::kPassed ? Confidence::kHigh
                                : zone.recognized()              ? Confidence::kMedium
                                                                 : Confidence::kLow;
  return {{"schema_version", "1.0"},
          {"id", nullptr},
          {"status", words_for(zone.verdict).status},
          {"confidence", confidence_name(confidence)},
          {"timing", {{"total_ms", to_tenths(timing.total.count())}}},
          {"created_at", iso_time(timing.created_at)},
          {"expires_at", nullptr},
          {"reference", nullptr}};
}

OrderedJson document_section(const Zone& zone, year_month_day today) {
  const auto state = zone.sure("issuing_state");
  const auto expiry = zone.sure("expiry_date");
  const bool kind_is_sure = zone.document != nullptr && (zone.recognized() || zone.sure("document_code"));
  return {{"kind", kind_is_sure ? OrderedJson(zone.document->kind) : OrderedJson()},
          {"country", or_null(state)},
          {"country_name", or_null(state ? mrz::state_name(*state) : std::nullopt)},
          {"issuing_state", or_null(state)},
          {"number", or_null(zone.sure("document_number"))},
          {"issue_date", or_null(zone.sure("issue_date"))},
          {"expiry_date", or_null(expiry)},
          {"is_expired", or_null(expiry ? mrz::is_expired(*expiry, today) : std::nullopt)},
          {"days_remaining", or_null(expiry ? mrz::days_remaining(*expiry, today) : std::nullopt)}};
}

OrderedJson holder_section(const Zone& zone, year_month_day today) {
  const auto surname = zone.sure("surname");
  const auto given_names = zone.sure("given_names");
  const auto birth = zone.sure("birth_date");
  std::optional<std::string> full_name;
  if (surname && given_names) {
    full_name = *given_names + (surname->empty() || given_names->empty() ? "" : " ") + *surname;
  }
  return {{"surname", or_null(surname)},
          {"given_names", or_null(given_names)},
          {"full_name", or_null(full_name)},
          {"birth_date", or_null(birth)},
          {"sex", or_null(zone.sure("sex"))},
          {"nationality", or_null(zone.sure("nationality"))},
          {"age", or_null(birth ? mrz::age(*birth, today) : std::nullopt)}};
}

OrderedJson fields_section(const Zone& zone) {
  OrderedJson fields = OrderedJson::array();
  for (const RatedField& field : zone.fields) {
    OrderedJson box;
    if (field.box) {
      for (const ocr::Point& corner : *field.box)
        box.push_back({std::lround(corner.x), std::lround(corner.y)});
    }
    fields.push_back({{"name", field.name},
                      {"value", field.value},
                      {"source", field.source},
                      {"confidence", confidence_name(field.confidence)},
                      {"box", std::move(box)}});
  }
  return fields;
}

OrderedJson mrz_section(const Zone& zone) {
  OrderedJson checks = OrderedJson::array();
  if (zone.document != nullptr) {
    for (const mrz::Check& check : zone.document->checks) {
      checks.push_back({{"name", check.name}, {"passed", check.passed}});
    }
  }
  OrderedJson corrections = OrderedJson::array();
  for (const mrz::Correction& correction : zone.corrections) {
    corrections.push_back({{"line", correction.line},
                           {"position", correction.position},
                           {"from", correction.from},
                           {"to", correction.to},
                           {"reason", correction.reason}});
  }
  const VerdictWords words = words_for(zone.verdict);
  return {
      {"status", words.mrz_status},
      {"reason", or_null(words.mrz_reason)},
      {"layout", zone.document != nullptr ? OrderedJson(zone.document->layout->name) : OrderedJson()},
      {"lines", zone.lines},
      {"text", zone.lines.empty() ? OrderedJson() : OrderedJson(fmt::to_string(fmt::join(zone.lines, "\n")))},
      {"checks", std::move(checks)},
      {"corrections", std::move(corrections)}};
}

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

OrderedJson authenticity_section(const Zone& zone) {
  OrderedJson checks = OrderedJson::array();
  // An oddity in a doubtful reading says more about the photo than about the document.
  if (!zone.recognized()) return {{"overall", "not_checked"}, {"checks", std::move(checks)}};

  const bool digits_hold = zone.verdict == Verdict::kPassed;
  if (!zone.document->checks.empty()) {
    checks.push_back(
        {{"name", "check_digits"},
         {"result", digits_hold ? "pass" : "fail"},
         {"detail", digits_hold ? "Every check digit holds." : "A check digit fails: see mrz.checks."}});
  }
  for (const mrz::Warning& warning : zone.document->warnings) {
    checks.push_back({{"name", mrz::oddity_code(warning.oddity)},
                      {"result", "warn"},
                      {"detail", fmt::format("{} {}.", warning.field, oddity_detail(warning.oddity))}});
  }
  const char* overall = !digits_hold ? "fail" : zone.document->warnings.empty() ? "pass" : "warn";
  return {{"overall", overall}, {"checks", std::move(checks)}};
}

OrderedJson quality_section(const ocr::Reading& reading) {
  OrderedJson issues = OrderedJson::array();
  for (const ocr::QualityIssue issue : reading.quality_issues) {
    issues.push_back({{"code", issue_code(issue)}, {"advice", advice_for(issue, reading.cut_sides)}});
  }
  const char* overall = "pass";
  if (!issues.empty()) {
    overall = reading.needs_retake() ? "fail" : "warn";
  } else if (reading.verdict == Verdict::kAbsent) {
    overall = "not_checked";
  } else if (reading.verdict == Verdict::kUncertain) {
    overall = "warn";
  }
  return {{"overall", overall}, {"issues", std::move(issues)}};
}

OrderedJson retake_section(const ocr::Reading& reading) {
  if (!reading.needs_retake()) return nullptr;
  const bool is_cut = !reading.cut_sides.empty();
  const ocr::QualityIssue reason = is_cut ? ocr::QualityIssue::kCropped : reading.quality_issues.front();
  OrderedJson sides = OrderedJson::array();
  for (const ocr::Side side : reading.cut_sides) sides.push_back(side_name(side));
  return {{"reason", issue_code(reason)},
          {"sides", std::move(sides)},
          {"message", advice_for(reason, reading.cut_sides)}};
}

OrderedJson assemble(const Zone& zone, const Timing& timing, OrderedJson quality, OrderedJson retake) {
  const year_month_day today = day_of(timing.created_at);
  return {{"scan_id", nullptr},
          {"meta", meta_section(zone, timing)},
          {"document", document_section(zone, today)},
          {"holder", holder_section(zone, today)},
          {"fields", fields_section(zone)},
          {"mrz", mrz_section(zone)},
          {"quality", std::move(quality)},
          {"authenticity", authenticity_section(zone)},
          {"retake", std::move(retake)},
          {"images", {{"main_photo", nullptr}, {"document_crop", nullptr}}}};
}

}  // namespace

OrderedJson result_of(const ocr::Face& face, const Timing& timing) {
  const ocr::Reading& reading = face.zone;
  Zone zone{reading.verdict, reading.lines, reading.document ? &*reading.document : nullptr, {}, {}};
  if (reading.document) {
    for (const mrz::Field& field : reading.document->fields) {
      if (!field.value) continue;
      zone.fields.push_back(
          {field.name, *field.value, ocr::confidence_of(reading, field), ocr::box_of(reading, field.spans)});
    }
  }
  for (const auto& [source, fields] :
       {std::pair("barcode", &face.barcode), std::pair("print", &face.print)}) {
    for (const ocr::ReadField& field : *fields) {
      zone.fields.push_back({field.name, field.value, field.confidence, field.box, source});
    }
  }
  return assemble(zone, timing, quality_section(reading), retake_section(reading));
}

OrderedJson result_of(const mrz::ParsedText& text, const Timing& timing) {
  const Verdict verdict = text.document.checks_pass() ? Verdict::kPassed : Verdict::kCheckDigit;
  Zone zone{verdict, text.lines, &text.document, {}, text.corrections};
  for (const mrz::Field& field : text.document.fields) {
    if (field.value) zone.fields.push_back({field.name, *field.value, Confidence::kHigh, std::nullopt});
  }
  return assemble(zone, timing, {{"overall", "not_checked"}, {"issues", OrderedJson::array()}}, nullptr);
}

void mark_stored(OrderedJson& result, std::string_view scan_id, std::chrono::sys_seconds expires_at) {
  result["scan_id"] = scan_id;
  result["meta"]["id"] = scan_id;
  result["meta"]["expires_at"] = iso_time(expires_at);
}

}  // namespace idlens::server
