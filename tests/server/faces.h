// Faces of made-up documents as the reader gives them, and the results that they make.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "mrz/check_digit.h"
#include "server/object_schema.h"
#include "server/scan/result.h"
#include "server/scan/result_schema.h"

namespace idlens::server::test {

using Fields = std::vector<ocr::ReadField>;

inline constexpr std::chrono::sys_days kNow = std::chrono::year(2027) / 1 / 1;

inline ocr::ReadField high(std::string_view name, std::string value) {
  return {name, std::move(value), ocr::Confidence::kHigh};
}
inline ocr::ReadField medium(std::string_view name, std::string value) {
  return {name, std::move(value), ocr::Confidence::kMedium};
}
inline ocr::ReadField low(std::string_view name, std::string value) {
  return {name, std::move(value), ocr::Confidence::kLow};
}

/// Each change replaces the field of its name, or adds it. An empty value removes it.
inline Fields changed(Fields fields, const Fields& changes) {
  for (const ocr::ReadField& change : changes) {
    std::erase_if(fields, [&](const ocr::ReadField& field) { return field.name == change.name; });
    if (!change.value.empty()) fields.push_back(change);
  }
  return fields;
}

inline FoundFace with_zone(const mrz::Lines& lines, Fields print = {}) {
  FoundFace face;
  face.zone = {.verdict = ocr::Verdict::kPassed,
               .lines = lines,
               .document = mrz::interpret(*mrz::identify_layout(lines), lines, day_of(kNow)),
               .cells = {lines.size(), std::vector<ocr::Cell>(lines.front().size(), {.box = {}, .doubt = 0})},
               .doubt = 0,
               .placement_doubt = 0};
  face.print = std::move(print);
  return face;
}

/// What the zone of an ID card says.
struct Card {
  std::string name = "KROEBLING<<JOERN<PETER";
  std::string number = "L8R2Y47MC";
  std::string birth = "761102";
  std::string expiry = "320418";
  std::string code_and_state = "IDAUT";
  std::string optional_data;
};

inline FoundFace card_back(const Card& card = {}, Fields print = {}) {
  const auto checked = [](const std::string& text) { return text + mrz::check_digit(text); };
  mrz::Lines lines{card.code_and_state + checked(card.number) + card.optional_data,
                   checked(card.birth) + 'M' + checked(card.expiry) + "AUT", card.name};
  for (std::string& line : lines) line.resize(30, '<');
  lines[1].back() = mrz::check_digit(lines[0].substr(5) + lines[1].substr(0, 7) + lines[1].substr(8, 7) +
                                     lines[1].substr(18, 11));
  return with_zone(lines, std::move(print));
}

/// The print that goes with the default Card.
inline Fields card_print(const Fields& changes = {}) {
  return changed(
      {high("surname", "Kröbling"), high("given_names", "Jörn-Peter"), high("document_number", "L8R2Y47MC"),
       high("birth_date", "1976-11-02"), high("issue_date", "2022-04-19"), high("expiry_date", "2032-04-18")},
      changes);
}

inline FoundFace with_print(Fields print, std::string_view kind = {}) {
  FoundFace face;
  face.print = std::move(print);
  face.kind = kind;
  return face;
}

inline FoundFace card_front(const Fields& changes = {}) { return with_print(card_print(changes)); }

inline FoundFace licence_barcode(const Fields& changes = {}) {
  FoundFace face;
  face.barcode = changed(card_print({high("surname", "KROBLING"), high("given_names", "JORN PETER"),
                                     high("issuing_state", "USA")}),
                         changes);
  face.kind = "driver_license";
  return face;
}

/// Every result made here is also held to the published schema.
inline OrderedJson scan(const std::vector<FoundFace>& faces, const ScanContext& context = {kNow}) {
  static const ObjectSchema schema(result_schema());
  OrderedJson result = result_of(faces, context);
  EXPECT_EQ(schema.find_fault(Json(result)), std::nullopt);
  return result;
}

inline OrderedJson scan_sides(const FoundFace& front, FoundFace back, ocr::Mode mode = ocr::Mode::kFull) {
  back.image = Image::kBack;
  return scan({front, back}, {.created_at = kNow, .mode = mode, .has_back = true});
}

inline OrderedJson scan_pages(std::vector<FoundFace> faces) {
  for (int page = 1; FoundFace & face : faces) face.page = page++;
  return scan(faces);
}

/// The check's result, or "" when it was not made.
inline std::string check(const OrderedJson& result, const char* name) {
  for (const OrderedJson& each : result["authenticity"]["checks"]) {
    if (each["name"] == name) return each["result"];
  }
  return "";
}

}  // namespace idlens::server::test
