#include "server/scan/account.h"

#include <algorithm>

namespace idlens::server {
namespace {

Account account_of_zone(const ocr::Reading& zone, Place place) {
  const mrz::Document& document = *zone.document;
  Account account{Source::kZone, place, {}, document.name_may_be_truncated};
  for (const mrz::Field& field : document.fields) {
    // A blank name says that the holder has none. Any other blank field says nothing.
    if (!field.value || (field.value->empty() && field.name != "surname" && field.name != "given_names"))
      continue;
    account.fields.push_back({field.name, *field.value, ocr::confidence_of(zone, field),
                              zone.cells.empty() ? std::nullopt : ocr::box_of(zone, field.spans)});
  }
  // A visa's zone may hold the passport's number, and a North American card's the serial of the card.
  const auto issuer = document.value("issuing_state");
  account.number_may_be_another =
      document.kind == "visa" || (document.kind != "passport" && (issuer == "USA" || issuer == "CAN"));
  return account;
}

}  // namespace

std::string_view FoundFace::likeliest_kind() const {
  const std::string_view by_zone = kind_by_zone(zone);
  return by_zone.empty() ? kind : by_zone;
}

const ocr::ReadField* Account::find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &ocr::ReadField::name);
  return found == fields.end() ? nullptr : &*found;
}

Accounts accounts_of(const FoundFace& face) {
  Accounts accounts;
  if (face.zone.document) accounts.push_back(account_of_zone(face.zone, face.place()));
  if (!face.barcode.empty()) accounts.push_back({Source::kBarcode, face.place(), face.barcode});
  if (!face.print.empty()) accounts.push_back({Source::kPrint, face.place(), face.print});
  return accounts;
}

Accounts from_source(Accounts accounts, Source source) {
  std::erase_if(accounts, [&](const Account& account) { return account.source != source; });
  return accounts;
}

std::optional<ocr::Quad> box_around(const Accounts& accounts) {
  std::vector<ocr::Point> corners;
  for (const Account& account : accounts) {
    for (const ocr::ReadField& field : account.fields) {
      if (field.box) corners.insert(corners.end(), field.box->begin(), field.box->end());
    }
  }
  if (corners.empty()) return std::nullopt;
  const auto [left, right] = std::ranges::minmax(corners, {}, &ocr::Point::x);
  const auto [top, bottom] = std::ranges::minmax(corners, {}, &ocr::Point::y);
  return ocr::Quad{{{left.x, top.y}, {right.x, top.y}, {right.x, bottom.y}, {left.x, bottom.y}}};
}

bool is_read(const ocr::Reading& zone) {
  return zone.verdict == ocr::Verdict::kPassed || zone.verdict == ocr::Verdict::kCheckDigit;
}

std::string_view kind_by_zone(const ocr::Reading& zone) {
  if (!zone.document) return {};
  const mrz::Field* code = zone.document->find("document_code");
  const bool code_is_sure =
      code != nullptr && code->value && ocr::confidence_of(zone, *code) == ocr::Confidence::kHigh;
  return is_read(zone) || code_is_sure ? zone.document->kind : std::string_view();
}

std::string_view image_name(Image image) { return image == Image::kFront ? "front" : "back"; }

std::string_view source_name(Source source) {
  if (source == Source::kZone) return "mrz";
  return source == Source::kBarcode ? "barcode" : "print";
}

}  // namespace idlens::server
