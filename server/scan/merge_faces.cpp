#include "server/scan/merge_faces.h"

#include <algorithm>
#include <tuple>

namespace idlens::server {
namespace {

using ocr::Verdict;

/// Verdicts are declared from the best to the worst.
bool has_better_zone(const FoundFace* a, const FoundFace* b) {
  return std::tie(a->zone.verdict, a->zone.doubt) < std::tie(b->zone.verdict, b->zone.doubt);
}

bool is_better_read(const OtherFace& a, const OtherFace& b) {
  return std::pair(recognition_of(*a.face), b.face->zone.verdict) >
         std::pair(recognition_of(*b.face), a.face->zone.verdict);
}

/// Moves a face from the others into the document, and holds those that are left against it.
void join(std::vector<OtherFace>::iterator joining, MergedDocument& document) {
  const FoundFace& face = *joining->face;
  const bool is_tied = document.faces.empty() || joining->related.relation == Relation::kSameDocument;
  document.faces.push_back(&face);
  document.between_faces.add(joining->related.comparison);
  document.others.erase(joining);

  if (!is_tied) document.untied = &face;
  for (Account& account : accounts_of(face)) {
    for (ocr::ReadField& field : account.fields) {
      if (!is_tied) field.confidence = std::min(field.confidence, ocr::Confidence::kMedium);
    }
    document.accounts.push_back(std::move(account));
  }
  for (OtherFace& other : document.others) {
    const Related related = relate(face, *other.face);
    other.related.relation = std::max(other.related.relation, related.relation);
    other.related.comparison.add(related.comparison);
  }
}

void join_tied_faces(MergedDocument& document) {
  const auto is_tied = [](const OtherFace& other) {
    return other.related.relation == Relation::kSameDocument;
  };
  std::vector<OtherFace>& others = document.others;
  for (auto tied = std::ranges::find_if(others, is_tied); tied != others.end();
       tied = std::ranges::find_if(others, is_tied)) {
    join(tied, document);
  }
}

/// With one face so far and one left, and nothing against it, that one is taken for the other side.
void join_other_side(MergedDocument& document) {
  // A page of no identity document may be a bill or a letter, unless the caller sent it as a side.
  std::erase_if(document.others, [&](const OtherFace& other) {
    const bool may_be_a_side =
        other.related.relation == Relation::kNothingAgainst && !document.has_face_in(other.face->image);
    return recognition_of(*other.face) == Recognition::kNone && !may_be_a_side;
  });
  if (document.faces.size() == 1 && document.others.size() == 1 &&
      document.others.front().related.relation == Relation::kNothingAgainst) {
    join(document.others.begin(), document);
  }
  std::erase_if(document.others,
                [](const OtherFace& other) { return recognition_of(*other.face) == Recognition::kNone; });
}

}  // namespace

const ocr::Reading& MergedDocument::zone() const {
  static const ocr::Reading absent;
  return faces.empty() ? absent : (*std::ranges::min_element(faces, has_better_zone))->zone;
}

bool MergedDocument::has_face_in(Image image) const {
  return std::ranges::find(faces, image, &FoundFace::image) != faces.end();
}

bool MergedDocument::is_recognized() const {
  if (recognition != Recognition::kByPrint) return recognition > Recognition::kByPrint;
  return zone().verdict == Verdict::kAbsent || zone().verdict == Verdict::kUnsupported;
}

MergedDocument merge_faces(std::span<const FoundFace> faces) {
  MergedDocument document;
  for (const FoundFace& face : faces) {
    if (!face.is_empty()) document.others.push_back({&face, {}});
  }
  const auto best = std::ranges::min_element(document.others, is_better_read);
  if (best == document.others.end() || recognition_of(*best->face) == Recognition::kNone) return {};

  document.recognition = recognition_of(*best->face);
  join(best, document);
  join_tied_faces(document);
  join_other_side(document);
  std::ranges::stable_sort(document.accounts, {}, &Account::source);
  return document;
}

}  // namespace idlens::server
