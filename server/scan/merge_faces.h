// From all the faces in a scan to the one document that its result describes.
#pragma once

#include <span>
#include <vector>

#include "server/scan/recognition.h"
#include "server/scan/relation.h"

namespace idlens::server {

struct OtherFace {
  const FoundFace* face;
  Related related;  ///< To the document that is described.
};

/// Points into the faces that it was made from.
struct MergedDocument {
  Recognition recognition = Recognition::kNone;
  std::vector<const FoundFace*> faces;  ///< The best read first. Empty when there is no document.
  /// The one of `faces`, if any, that nothing ties to the first. None of its values has high confidence.
  const FoundFace* untied = nullptr;
  Accounts accounts;  ///< The most trusted source first.
  Comparison between_faces;
  std::vector<OtherFace> others;  ///< Faces of identity documents that were left out.

  /// The best zone among the faces; an absent one when they have none.
  [[nodiscard]] const ocr::Reading& zone() const;
  [[nodiscard]] bool has_face_in(Image image) const;
  /// A zone that could not be read is not made up for by the print around it.
  [[nodiscard]] bool is_recognized() const;
};

/// Describes the document with the best read face, or the first of several as well read.
MergedDocument merge_faces(std::span<const FoundFace> faces);

}  // namespace idlens::server
