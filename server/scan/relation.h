// Whether two faces belong to one document.
#pragma once

#include <cstdint>

#include "server/scan/comparison.h"

namespace idlens::server {

/// Of a face's relations to several others, the last of these decides.
enum class Relation : std::uint8_t {
  kNothingAgainst,  ///< Too little could be compared to tell.
  kInDoubt,         ///< Something speaks against it, but nothing that is sure.
  kSameDocument,
  kOtherDocument,
  kOtherHolder,
};

struct Related {
  Relation relation = Relation::kNothingAgainst;
  Comparison comparison;
};

Related relate(const FoundFace& a, const FoundFace& b);

}  // namespace idlens::server
