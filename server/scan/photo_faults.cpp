#include "server/scan/photo_faults.h"

#include <algorithm>
#include <set>

namespace idlens::server {
namespace {

/// `zone_counts` is false where the face was read well enough without its zone, or has none to read.
void add_faults(const FoundFace& face, bool zone_counts, std::vector<PhotoFault>& faults) {
  std::set<ocr::Side> cut(face.sides_cutting_print.begin(), face.sides_cutting_print.end());
  if (zone_counts) cut.insert(face.zone.cut_sides.begin(), face.zone.cut_sides.end());
  if (!cut.empty())
    faults.push_back({ocr::QualityIssue::kCropped, face.place(), {cut.begin(), cut.end()}, true});
  for (const ocr::QualityIssue issue : face.zone.quality_issues) {
    if (issue == ocr::QualityIssue::kCropped) continue;
    faults.push_back({issue, face.place(), {}, zone_counts && face.zone.needs_retake()});
  }
}

}  // namespace

std::vector<PhotoFault> find_photo_faults(std::span<const FoundFace> faces, const MergedDocument& document,
                                          const ScanContext& context) {
  std::vector<PhotoFault> faults;
  for (const FoundFace* face : document.faces) {
    const bool zone_counts = face->zone.verdict == ocr::Verdict::kAbsent
                                 ? recognition_of(*face) < Recognition::kByPrint
                                 : &face->zone == &document.zone();
    add_faults(*face, zone_counts, faults);
  }
  if (context.mode == ocr::Mode::kZone && !document.faces.empty()) return faults;

  for (const Image image : {Image::kFront, Image::kBack}) {
    const auto is_there = [&](const OtherFace& other) { return other.face->image == image; };
    const auto first = std::ranges::find(faces, image, &FoundFace::image);
    if (first == faces.end() || document.has_face_in(image) ||
        std::ranges::any_of(document.others, is_there)) {
      continue;
    }
    // Print that the frame cuts is no fault here: it is not a document's.
    for (const ocr::QualityIssue issue : first->zone.quality_issues) {
      faults.push_back({issue, first->place(), {}, first->zone.needs_retake()});
    }
  }
  return faults;
}

}  // namespace idlens::server
