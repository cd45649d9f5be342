// The result that every interface gives. result_schema.h describes its shape.
#pragma once

#include <vector>

#include "mrz/parse_text.h"
#include "server/json.h"
#include "server/scan/account.h"
#include "server/scan/scan_context.h"

namespace idlens::server {

/// The faces of every image and page of one scan, in the order that they came in.
OrderedJson result_of(std::vector<FoundFace> faces, const ScanContext& context);
OrderedJson result_of(const mrz::ParsedText& text, const ScanContext& context);

}  // namespace idlens::server
