// Results as rows that a spreadsheet opens right.
#pragma once

#include <string>
#include <string_view>

#include "server/cli/triage.h"
#include "server/json.h"

namespace idlens::server {

/// UTF-8 text as one cell of RFC 4180. An apostrophe goes before what a spreadsheet would run as a formula
/// or change into another number.
std::string csv_cell(std::string_view text);

/// Opens with a byte order mark, without which Excel takes UTF-8 for the local code page.
std::string csv_heading();

/// From a line of `scan --json`: `file`, and either a result or an `error`.
std::string csv_row(OrderedJson scan, const Triage& triage);

}  // namespace idlens::server
