// Whether a document is consistent with itself and with what the caller expects. Never whether it is genuine.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/scan/merge_faces.h"
#include "server/scan/scan_context.h"

namespace idlens::server {

struct CrossCheck {
  enum class Result : std::uint8_t { kPass, kWarn, kFail };

  std::string_view name;
  Result result;
  std::string detail;        ///< Names fields, and never quotes their values.
  bool is_conflict = false;  ///< Two confident readings disagree.
};

std::string_view result_name(CrossCheck::Result result);

/// Only the checks that had something to go on. None for a document that was not recognized: an oddity in
/// a doubtful reading says more about the photo than about the document.
std::vector<CrossCheck> cross_check(const MergedDocument& document, const ScanContext& context);

}  // namespace idlens::server
