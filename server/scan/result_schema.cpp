#include "server/scan/result_schema.h"

#include <nlohmann/json.hpp>

namespace idlens::server {
namespace {

using Schema = OrderedJson;

Schema of_type(const char* type) { return {{"type", type}}; }

Schema one_of(std::initializer_list<const char*> words) { return {{"type", "string"}, {"enum", words}}; }

Schema list_of(const Schema& item) { return {{"type", "array"}, {"items", item}}; }

Schema or_null(Schema schema) {
  schema["type"] = Schema::array({schema["type"], "null"});
  if (schema.contains("enum")) schema["enum"].push_back(nullptr);
  return schema;
}

Schema described(Schema schema, const char* description) {
  schema["description"] = description;
  return schema;
}

}  // namespace

OrderedJson record_schema(const OrderedJson& properties) {
  Schema required = Schema::array();
  for (const auto& property : properties.items()) required.push_back(property.key());
  return {{"type", "object"}, {"properties", properties}, {"required", required}};
}

OrderedJson list_parameter_schemas() {
  return {
      {"limit", {{"type", "integer"}, {"minimum", 1}, {"maximum", 100}, {"default", kDefaultListLength}}},
      {"cursor", {{"type", "string"}, {"maxLength", 256}, {"description", "The last page's next_cursor"}}}};
}

OrderedJson list_schema() {
  const Schema text = of_type("string");
  const Schema row = record_schema({{"id", text},
                                    {"status", text},
                                    {"duration_ms", of_type("number")},
                                    {"reference", or_null(text)},
                                    {"created_at", text},
                                    {"expires_at", text}});
  return record_schema({{"scans", list_of(row)}, {"next_cursor", or_null(text)}});
}

OrderedJson usage_schema() {
  const Schema integer = of_type("integer");
  return record_schema({{"period", record_schema({{"start", of_type("string")}, {"end", of_type("string")}})},
                        {"scans", record_schema({{"total", integer}, {"by_status", of_type("object")}})},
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

  const Schema meta = record_schema(
      {{"schema_version", text},
       {"id", text_or_null},
       {"status", one_of({"recognized", "unreadable", "no_document_found", "unsupported_document"})},
       {"confidence", confidence},
       {"timing", record_schema({{"total_ms", of_type("number")}})},
       {"created_at", text},
       {"expires_at", text_or_null},
       {"reference", text_or_null}});
  const Schema document = record_schema({{"kind", text_or_null},
                                         {"country", text_or_null},
                                         {"country_name", text_or_null},
                                         {"issuing_state", text_or_null},
                                         {"number", text_or_null},
                                         {"issue_date", text_or_null},
                                         {"expiry_date", text_or_null},
                                         {"is_expired", or_null(of_type("boolean"))},
                                         {"days_remaining", or_null(integer)}});
  const Schema holder = record_schema({{"surname", text_or_null},
                                       {"given_names", text_or_null},
                                       {"full_name", text_or_null},
                                       {"birth_date", text_or_null},
                                       {"sex", or_null(one_of({"M", "F", "X"}))},
                                       {"nationality", text_or_null},
                                       {"age", or_null(integer)}});
  const Schema field = record_schema({{"name", text},
                                      {"value", text},
                                      {"source", one_of({"mrz", "print", "barcode"})},
                                      {"confidence", confidence},
                                      {"box", described(box, "Four [x, y] corners in the upright image")},
                                      {"image", or_null(image)},
                                      {"page", or_null(integer)}});
  const Schema correction = record_schema(
      {{"line", integer}, {"position", integer}, {"from", text}, {"to", text}, {"reason", text}});
  const Schema mrz = record_schema(
      {{"status", described(one_of({"passed", "failed", "absent"}),
                            "passed: every check digit holds, every character was read with confidence, and "
                            "nothing else on the document contradicts it")},
       {"reason", or_null(one_of({"check_digit", "uncertain", "cropped", "conflict", "unsupported_layout"}))},
       {"layout", text_or_null},
       {"lines", list_of(text)},
       {"text", text_or_null},
       {"checks", list_of(record_schema({{"name", text}, {"passed", of_type("boolean")}}))},
       {"corrections", list_of(correction)}});
  const Schema quality = record_schema(
      {{"overall", overall},
       {"issues", list_of(record_schema(
                      {{"code", quality_issue}, {"advice", text}, {"image", image}, {"page", integer}}))}});
  const Schema check =
      record_schema({{"name", text}, {"result", one_of({"pass", "warn", "fail"})}, {"detail", text}});
  const Schema retake = record_schema({{"reason", quality_issue},
                                       {"sides", list_of(one_of({"left", "right", "top", "bottom"}))},
                                       {"message", text},
                                       {"image", image},
                                       {"page", integer}});
  const Schema other_document =
      record_schema({{"relation", one_of({"other_holder", "other_document", "unconfirmed"})},
                     {"kind", text_or_null},
                     {"differs_in", list_of(text)},
                     {"box", box},
                     {"image", image},
                     {"page", integer}});

  return record_schema(
      {{"scan_id", described(text_or_null, "For get_scan and delete_scan; null when nothing was stored")},
       {"meta", meta},
       {"document", described(document, "Only values read with high confidence")},
       {"holder",
        described(holder, "Only values read with high confidence. Dates have XX for unknown parts")},
       {"fields", list_of(field)},
       {"mrz", mrz},
       {"quality", quality},
       {"authenticity", described(record_schema({{"overall", overall}, {"checks", list_of(check)}}),
                                  "Internal consistency only: never proof that a document is genuine")},
       {"other_documents",
        described(list_of(other_document), "Found in the same scan, and left out of this result")},
       {"retake", described(or_null(retake), "Set when a better photo is needed")},
       {"images", record_schema({{"main_photo", text_or_null}, {"document_crop", text_or_null}})}});
}

}  // namespace idlens::server
