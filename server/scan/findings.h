// All that is concluded from a scan's faces. result.cpp only writes it down.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "server/scan/authenticity.h"
#include "server/scan/photo_faults.h"

namespace idlens::server {

/// Points into the faces that it was made from. Each verdict is a word of the result.
struct Findings {
  MergedDocument document;
  std::vector<CrossCheck> checks;
  std::vector<PhotoFault> faults;

  [[nodiscard]] std::string_view status() const;
  [[nodiscard]] ocr::Confidence confidence() const;
  /// Empty when it is not known.
  [[nodiscard]] std::string_view kind() const;
  [[nodiscard]] std::string_view zone_status() const;
  /// Empty for a zone that passed or is absent.
  [[nodiscard]] std::string_view why_zone_failed() const;
  [[nodiscard]] std::string_view quality() const;
  [[nodiscard]] std::string_view authenticity() const;
  /// The fault to ask a retake for, or null.
  [[nodiscard]] const PhotoFault* retake() const;
  /// The face to take the portrait and the crop from, or null.
  [[nodiscard]] const FoundFace* pictured_face() const;
};

/// Takes from the faces any zone that is only rows of print.
Findings findings_of(std::span<FoundFace> faces, const ScanContext& context);

}  // namespace idlens::server
