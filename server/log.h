// The server's log, on standard error. Never pass it document data, a scan id or text from a request.
#pragma once

#include <string_view>

namespace idlens::server {

void log_info(std::string_view message);
void log_error(std::string_view message);

}  // namespace idlens::server
