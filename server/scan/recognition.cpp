#include "server/scan/recognition.h"

#include <algorithm>
#include <initializer_list>

#include "server/scan/comparison.h"

namespace idlens::server {
namespace {

using ocr::Confidence;

constexpr int kCluesToRecognise = 4;
constexpr int kCluesToSuspect = 3;

int count_read(const ocr::Face& face, std::initializer_list<std::string_view> names, Confidence least) {
  return std::ranges::count_if(face.print, [&](const ocr::ReadField& field) {
    return field.confidence >= least && std::ranges::find(names, field.name) != names.end();
  });
}

/// How many things the print has that an identity document has. None count without a title or a birth
/// date, which a bank card or receipt lacks, or without something that a medical letter lacks too.
int count_clues(const ocr::Face& face, Confidence least) {
  const int title = face.kind.empty() ? 0 : 1;
  const int official = count_read(face, {"expiry_date", "nationality", "place_of_birth", "authority"}, least);
  if (title == 0 && (official == 0 || count_read(face, {"birth_date"}, Confidence::kMedium) == 0)) return 0;
  const int name = std::min(1, count_read(face, {"surname", "given_names", "full_name"}, least));
  return title + official + name +
         count_read(face, {"birth_date", "document_number", "issue_date", "sex", "personal_number"}, least);
}

}  // namespace

Recognition recognition_of(const ocr::Face& face) {
  if (is_read(face.zone)) return Recognition::kByZone;
  if (!face.barcode.empty()) return Recognition::kByBarcode;
  if (count_clues(face, Confidence::kMedium) >= kCluesToRecognise) return Recognition::kByPrint;
  const bool is_suspected =
      face.zone.verdict != ocr::Verdict::kAbsent ||
      (count_clues(face, Confidence::kLow) >= kCluesToSuspect && count_clues(face, Confidence::kMedium) >= 2);
  return is_suspected ? Recognition::kPartial : Recognition::kNone;
}

bool has_false_zone(const FoundFace& face) {
  const bool must_have_zone = face.kind == "passport" || face.kind == "visa";
  if (face.zone.verdict != ocr::Verdict::kUncertain || !face.zone.document || must_have_zone ||
      recognition_of(face) < Recognition::kByPrint) {
    return false;
  }
  // One check in ten holds by chance, and so does every other sex.
  if (std::ranges::count(face.zone.document->checks, true, &mrz::Check::passed) > 1) return false;
  const Accounts accounts = accounts_of(face);
  const Comparison comparison({accounts.front()}, {accounts.begin() + 1, accounts.end()});
  return std::ranges::none_of(comparison.fields_that(Agreement::kAgrees), [&](std::string_view name) {
    return name != "sex" && comparison.is_same(name);
  });
}

}  // namespace idlens::server
