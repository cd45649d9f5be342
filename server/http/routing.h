// Which route a method and a path name. httplib's own routes are regular expressions, which a long path can
// make overflow the stack.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/http/route.h"

namespace idlens::server::http {

/// What stands for {id}, if the path is the route's.
std::optional<std::string_view> match(const Route& route, std::string_view path);

/// Null when there is none. HEAD finds the route of GET.
const Route* find_route(const Routes& routes, std::string_view method, std::string_view path);

/// For an Allow header. Empty for a path that no route has.
std::string methods_of(const Routes& routes, std::string_view path);

/// Whether a Content-Type header names this type. A type that ends in an asterisk stands for its whole
/// family.
bool is_of_type(std::string_view content_type, std::string_view type);

}  // namespace idlens::server::http
