#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace idlens::server::http {

/// The scheme, host and port of an http or https URL, as a browser writes them in Origin. Empty for anything
/// else, and for a URL with a user name.
std::optional<std::string> origin_of(std::string_view url);

/// Decoded. Empty for anything but a file: URL of this machine.
std::optional<std::string> path_of_file_url(std::string_view url);

}  // namespace idlens::server::http
