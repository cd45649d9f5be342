#include "server/scan/result_schema.h"

#include "server/schema.h"

namespace idlens::server {

using namespace schema;
using Schema = OrderedJson;

OrderedJson list_parameter_schemas() {
  return {
      {"limit", {{"type", "integer"}, {"minimum", 1}, {"maximum", 100}, {"default", kDefaultListLength}}},
      {"cursor", {{"type", "string"}, {"maxLength", 256}, {"description", "The last page's next_cursor"}}}};
}

OrderedJson list_schema() {
  const Schema text = of_type("string");
  const Schema row = record({{"id", text},
                             {"status", text},
                             {"duration_ms", of_type("number")},
                             {"reference", or_null(text)},
                             {"created_at", text},
                             {"expires_at", text}});
  return record({{"scans", list_of(row)}, {"next_cursor", or_null(text)}});
}

OrderedJson usage_schema() {
  const Schema integer = of_type("integer");
  return record({{"period", record({{"start", of_type("string")}, {"end", of_type("string")}})},
                 {"scans", record({{"total", integer}, {"by_status", of_type("object")}})},
                 {"quota", or_null(integer)},
                 {"remaining", or_null(integer)}});
}

OrderedJson result_schema() {
  const Schema text = of_type("string");
  const Schema integer = of_type("integer");
  const Schema text_or_null = or_null(text);
  const Schema confidence = one_of({"high", "medium", "low"});
  const Schema overall = one_of({"not_checked", "pass", "warn", "fail"});
  const Schema quality_issue = one_of({"cropped", "blur", "glare", "dark", "too_small"});

  const Schema image = one_of({"front", "back"});
  const Schema box = or_null(list_of(list_of(integer)));

  const Schema meta =
      record({{"schema_version", text},
              {"id", text_or_null},
              {"status", one_of({"recognized", "unreadable", "no_document_found", "unsupported_document"})},
              {"confidence", confidence},
              {"timing", record({{"total_ms", of_type("number")}})},
              {"created_at", text},
              {"expires_at", text_or_null},
              {"reference", text_or_null}});
  const Schema document = record({{"kind", text_or_null},
                                  {"country", text_or_null},
                                  {"country_name", text_or_null},
                                  {"issuing_state", text_or_null},
                                  {"number", text_or_null},
                                  {"issue_date", text_or_null},
                                  {"expiry_date", text_or_null},
                                  {"is_expired", or_null(of_type("boolean"))},
                                  {"days_remaining", or_null(integer)}});
  const Schema holder = record({{"surname", text_or_null},
                                {"given_names", text_or_null},
                                {"full_name", text_or_null},
                                {"birth_date", text_or_null},
                                {"sex", or_null(one_of({"M", "F", "X"}))},
                                {"nationality", text_or_null},
                                {"age", or_null(integer)}});
  const Schema field = record({{"name", text},
                               {"value", text},
                               {"source", one_of({"mrz", "print", "barcode"})},
                               {"confidence", confidence},
                               {"box", described(box, "Four [x, y] corners in the upright image")},
                               {"image", or_null(image)},
                               {"page", or_null(integer)}});
  const Schema correction =
      record({{"line", integer}, {"position", integer}, {"from", text}, {"to", text}, {"reason", text}});
  const Schema mrz = record(
      {{"status", described(one_of({"passed", "failed", "absent"}),
                            "passed: every check digit holds, every character was read with confidence, and "
                            "nothing else on the document contradicts it")},
       {"reason", or_null(one_of({"check_digit", "uncertain", "cropped", "conflict", "unsupported_layout"}))},
       {"layout", text_or_null},
       {"lines", list_of(text)},
       {"text", text_or_null},
       {"checks", list_of(record({{"name", text}, {"passed", of_type("boolean")}}))},
       {"corrections", list_of(correction)}});
  const Schema quality = record(
      {{"overall", overall},
       {"issues",
        list_of(record({{"code", quality_issue}, {"advice", text}, {"image", image}, {"page", integer}}))}});
  const Schema check =
      record({{"name", text}, {"result", one_of({"pass", "warn", "fail"})}, {"detail", text}});
  const Schema retake = record({{"reason", quality_issue},
                                {"sides", list_of(one_of({"left", "right", "top", "bottom"}))},
                                {"message", text},
                                {"image", image},
                                {"page", integer}});
  const Schema other_document =
      record({{"relation", one_of({"other_holder", "other_document", "unconfirmed"})},
              {"kind", text_or_null},
              {"differs_in", list_of(text)},
              {"box", box},
              {"image", image},
              {"page", integer}});

  return record(
      {{"scan_id", described(text_or_null, "For get_scan and delete_scan; null when nothing was stored")},
       {"meta", meta},
       {"document", described(document, "Only values read with high confidence")},
       {"holder",
        described(holder, "Only values read with high confidence. Dates have XX for unknown parts")},
       {"fields", list_of(field)},
       {"mrz", mrz},
       {"quality", quality},
       {"authenticity", described(record({{"overall", overall}, {"checks", list_of(check)}}),
                                  "Internal consistency only: never proof that a document is genuine")},
       {"other_documents",
        described(list_of(other_document), "Found in the same scan, and left out of this result")},
       {"retake", described(or_null(retake), "Set when a better photo is needed")},
       {"images", record({{"main_photo", text_or_null}, {"document_crop", text_or_null}})}});
}

OrderedJson result_outline() {
  const Schema full = result_schema();
  Schema outline = described(of_type("object"), "The same as scan_document gives");
  for (const auto& [name, property] : full["properties"].items())
    outline["properties"][name] = {{"type", property["type"]}};
  return outline;
}

}  // namespace idlens::server
