// What to tell a person whose photo could not be read.
#pragma once

#include <string>
#include <string_view>

#include "server/scan/account.h"

namespace idlens::server {

std::string_view side_name(ocr::Side side);
std::string_view issue_code(ocr::QualityIssue issue);

/// Opens a message about one image or page: "Back image, page 2: ". Empty when there is no other to mean.
std::string name_place(Place place, bool has_back);

/// What is wrong and how to do better, in sentences that a person can follow.
std::string advice_for(ocr::QualityIssue issue, std::span<const ocr::Side> cut_sides);

}  // namespace idlens::server
