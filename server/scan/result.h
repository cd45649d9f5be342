// The result that every interface gives. result_schema.h describes its shape.
#pragma once

#include <chrono>
#include <vector>

#include "mrz/parse_text.h"
#include "server/json.h"
#include "server/scan/account.h"
#include "server/scan/scan_context.h"

namespace idlens::server {

/// The faces of every image and page of one scan, in the order that they came in.
OrderedJson result_of(std::vector<FoundFace> faces, const ScanContext& context);
OrderedJson result_of(const mrz::ParsedText& text, const ScanContext& context);

/// Fills in the keys that only a stored result has.
void mark_stored(OrderedJson& result, std::string_view scan_id, std::chrono::sys_seconds expires_at);

/// What the store keeps of a result.
OrderedJson without_images(OrderedJson result);

}  // namespace idlens::server
