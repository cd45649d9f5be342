// Results as a person reads them in a terminal.
#pragma once

#include <string>
#include <string_view>

#include "server/json.h"

namespace idlens::server {

/// Replaces control characters, through which a file's name could drive the terminal.
std::string printable(std::string_view text);

/// Says why on standard error, and gives the exit status of a failure.
int fail(std::string_view message);

/// Many files, a row each, from the lines of `scan --json`. The file comes last, so that rows line up while
/// they stream.
std::string table_heading();
std::string table_row(const OrderedJson& scan);

/// Why a file of such a line could not be read.
std::string error_line(const OrderedJson& scan);

/// One result, a field a line.
std::string field_list(const OrderedJson& result);

}  // namespace idlens::server
