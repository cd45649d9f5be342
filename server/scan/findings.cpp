#include "server/scan/findings.h"

#include <algorithm>

namespace idlens::server {
namespace {

using ocr::Confidence;
using ocr::Verdict;

bool has_conflict(const std::vector<CrossCheck>& checks) {
  return std::ranges::any_of(checks, &CrossCheck::is_conflict);
}

}  // namespace

Findings findings_of(std::span<FoundFace> faces, const ScanContext& context) {
  for (FoundFace& face : faces) {
    if (has_false_zone(face)) face.zone = {};
  }
  Findings findings{.document = merge_faces(faces)};
  findings.checks = cross_check(findings.document, context);
  findings.faults = find_photo_faults(faces, findings.document, context);
  return findings;
}

std::string_view Findings::status() const {
  if (document.is_recognized()) return "recognized";
  if (document.faces.empty()) return "no_document_found";
  return document.zone().verdict == Verdict::kUnsupported ? "unsupported_document" : "unreadable";
}

Confidence Findings::confidence() const {
  if (!document.is_recognized()) return Confidence::kLow;
  const Verdict verdict = document.zone().verdict;
  const bool is_checked = verdict == Verdict::kPassed ||
                          (verdict == Verdict::kAbsent && document.recognition == Recognition::kByBarcode);
  return is_checked && !has_conflict(checks) ? Confidence::kHigh : Confidence::kMedium;
}

std::string_view Findings::kind() const {
  for (const FoundFace* face : document.faces) {
    if (face != document.untied && !face->likeliest_kind().empty()) return face->likeliest_kind();
  }
  return {};
}

std::string_view Findings::zone_status() const {
  if (document.zone().verdict == Verdict::kAbsent) return "absent";
  return why_zone_failed().empty() ? "passed" : "failed";
}

std::string_view Findings::why_zone_failed() const {
  switch (document.zone().verdict) {
    case Verdict::kPassed:
      return has_conflict(checks) ? "conflict" : "";
    case Verdict::kCheckDigit:
      return "check_digit";
    case Verdict::kUncertain:
      return "uncertain";
    case Verdict::kCropped:
      return "cropped";
    case Verdict::kUnsupported:
      return "unsupported_layout";
    case Verdict::kAbsent:
      break;
  }
  return "";
}

std::string_view Findings::quality() const {
  if (!faults.empty()) return retake() != nullptr ? "fail" : "warn";
  if (document.faces.empty()) return "not_checked";
  const Verdict verdict = document.zone().verdict;
  const bool is_in_doubt =
      verdict == Verdict::kUncertain || (verdict == Verdict::kAbsent && !document.is_recognized());
  return is_in_doubt ? "warn" : "pass";
}

std::string_view Findings::authenticity() const {
  if (checks.empty()) return is_read(document.zone()) ? "pass" : "not_checked";
  return result_name(std::ranges::max_element(checks, {}, &CrossCheck::result)->result);
}

const PhotoFault* Findings::retake() const {
  const auto fault = std::ranges::find_if(faults, &PhotoFault::needs_retake);
  return fault == faults.end() ? nullptr : &*fault;
}

const FoundFace* Findings::pictured_face() const {
  // A face that nothing ties to the document may be someone else's.
  std::vector<const FoundFace*> faces = document.faces;
  std::erase(faces, document.untied);
  // People mean the side with the portrait. The other may have a small copy of it.
  return faces.empty() ? nullptr : *std::ranges::max_element(faces, {}, &FoundFace::portrait_share);
}

}  // namespace idlens::server
