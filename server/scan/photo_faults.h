// What is wrong with a scan's photos, and which of it calls for a retake.
#pragma once

#include <span>
#include <vector>

#include "server/scan/merge_faces.h"
#include "server/scan/scan_context.h"

namespace idlens::server {

struct PhotoFault {
  ocr::QualityIssue issue;
  Place place;
  std::vector<ocr::Side> cut_sides;
  bool needs_retake = false;
};

/// Those of the document's own faces, then those of an image in which nothing was found.
std::vector<PhotoFault> find_photo_faults(std::span<const FoundFace> faces, const MergedDocument& document,
                                          const ScanContext& context);

}  // namespace idlens::server
