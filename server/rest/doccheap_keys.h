// The keys that doc.cheap's answers have and ours do not. REST adds them, so that a program written for that
// service finds every key. MCP leaves them out: they tell a model nothing new, and would cost it a third
// more.
#pragma once

#include "server/json.h"

namespace idlens::server::rest {

OrderedJson scan_with_doccheap_keys(OrderedJson scan);
OrderedJson list_with_doccheap_keys(OrderedJson list);
OrderedJson usage_with_doccheap_keys(OrderedJson usage);

/// The JSON Schemas of those three, as Scan, ScanList and Usage.
OrderedJson schemas_with_doccheap_keys();

}  // namespace idlens::server::rest
