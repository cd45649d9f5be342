#include "server/rest/doccheap_keys.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "server/scan/result_schema.h"

namespace idlens::server::rest {
namespace {

constexpr std::array kImagesNeverCut{"rear", "signature", "watermark_face", "barcode", "chip"};

/// place_of_birth becomes "Place of birth".
std::string label_of(std::string name) {
  std::ranges::replace(name, '_', ' ');
  if (!name.empty()) name.front() = static_cast<char>(std::toupper(name.front()));
  return name;
}

const char* category_of(std::string_view name) {
  const auto mentions = [&](std::initializer_list<const char*> words) {
    return std::ranges::any_of(words,
                               [&](const char* word) { return name.find(word) != std::string_view::npos; });
  };
  if (mentions({"name", "birth", "sex", "nationality", "personal_number"})) return "identity";
  if (mentions({"_date"})) return "dates";
  if (mentions({"address"})) return "address";
  return mentions({"document", "authority", "issuing_state", "jurisdiction", "licence"}) ? "document"
                                                                                         : "other";
}

void require(OrderedJson& object_schema, const char* properties) {
  const OrderedJson added = OrderedJson::parse(properties);
  for (const auto& [name, schema] : added.items()) {
    object_schema["required"].push_back(name);
    object_schema["properties"][name] = schema;
  }
}

}  // namespace

OrderedJson scan_with_doccheap_keys(OrderedJson scan) {
  OrderedJson& meta = scan["meta"];
  const OrderedJson time = meta["timing"]["total_ms"];
  meta["timing"] = {{"upload_ms", 0}, {"processing_ms", time}, {"total_ms", time}};
  meta["billed"] = false;
  const OrderedJson confidence = meta["confidence"];

  OrderedJson& document = scan["document"];
  const OrderedJson kind = document["kind"];
  const OrderedJson country = document["country_name"];
  const std::string issuer = country.is_null() ? "" : country.get<std::string>() + " - ";
  document["type_name"] = kind.is_null() ? kind : OrderedJson(issuer + label_of(kind));
  document["type_confidence"] = kind.is_null() ? OrderedJson("low") : confidence;
  document["series"] = nullptr;

  std::map<std::string, int> seen;
  for (OrderedJson& field : scan["fields"]) {
    const std::string name = field["name"];
    const int occurrence = ++seen[name];
    field["id"] = name + "@0" + (occurrence > 1 ? "#" + std::to_string(occurrence) : "");
    field["label"] = label_of(name);
    field["category"] = category_of(name);
    field["language"] = nullptr;
  }
  for (OrderedJson& check : scan["authenticity"]["checks"]) {
    std::string label = label_of(check["name"]);
    check["label"] = std::move(label);
  }
  for (const char* name : kImagesNeverCut) scan["images"][name] = nullptr;
  return scan;
}

OrderedJson list_with_doccheap_keys(OrderedJson list) {
  for (OrderedJson& row : list["scans"]) row["billed"] = false;
  return list;
}

OrderedJson usage_with_doccheap_keys(OrderedJson usage) {
  usage["scans"]["billed"] = 0;
  for (const char* status :
       {"recognized", "no_document_found", "unreadable", "unsupported_document", "rejected"})
    usage["scans"]["by_status"].emplace(status, 0);
  usage["balance_credits"] = nullptr;
  usage["credits_spent"] = 0;
  return usage;
}

OrderedJson schemas_with_doccheap_keys() {
  OrderedJson scan = result_schema();
  OrderedJson& sections = scan["properties"];
  require(sections["meta"], R"({"billed": {"const": false}})");
  require(
      sections["meta"]["properties"]["timing"],
      R"({"upload_ms": {"const": 0, "description": "Not measured"}, "processing_ms": {"type": "number"}})");
  require(sections["document"], R"({
    "type_name": {"type": ["string", "null"]},
    "type_confidence": {"enum": ["high", "medium", "low"]},
    "series": {"type": "null"}
  })");
  require(sections["fields"]["items"], R"({
    "id": {"type": "string", "description": "Unique within the scan"},
    "label": {"type": "string"},
    "category": {"enum": ["identity", "document", "dates", "address", "other"]},
    "language": {"type": "null"}
  })");
  require(sections["authenticity"]["properties"]["checks"]["items"], R"({"label": {"type": "string"}})");
  for (const char* name : kImagesNeverCut)
    require(sections["images"], to_text({{name, {{"type", "null"}}}}).c_str());

  OrderedJson list = list_schema();
  require(list["properties"]["scans"]["items"], R"({"billed": {"const": false}})");
  OrderedJson usage = usage_schema();
  require(usage["properties"]["scans"], R"({"billed": {"const": 0}})");
  require(usage, R"({"balance_credits": {"type": "null"}, "credits_spent": {"const": 0}})");
  return {{"Scan", scan}, {"ScanList", list}, {"Usage", usage}};
}

}  // namespace idlens::server::rest
