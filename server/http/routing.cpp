#include "server/http/routing.h"

#include "server/any_case.h"

namespace idlens::server::http {

std::optional<std::string_view> match(const Route& route, std::string_view path) {
  const std::size_t brace = route.path.find('{');
  if (brace == std::string::npos)
    return path == route.path ? std::optional<std::string_view>("") : std::nullopt;
  const bool fits = path.size() > brace && path.compare(0, brace, route.path, 0, brace) == 0 &&
                    path.find('/', brace) == std::string_view::npos;
  return fits ? std::optional(path.substr(brace)) : std::nullopt;
}

const Route* find_route(const Routes& routes, std::string_view method, std::string_view path) {
  for (const Route& route : routes) {
    if (route.method == (method == "HEAD" ? "GET" : method) && match(route, path)) return &route;
  }
  return nullptr;
}

std::string methods_of(const Routes& routes, std::string_view path) {
  std::string methods;
  for (const Route& route : routes) {
    if (!match(route, path)) continue;
    methods +=
        (methods.empty() ? "" : ", ") + std::string(route.method == "GET" ? "GET, HEAD" : route.method);
  }
  return methods;
}

bool is_of_type(std::string_view content_type, std::string_view type) {
  if (type.ends_with('*')) return starts_in_any_case(content_type, type.substr(0, type.size() - 1));
  return equals_in_any_case(content_type.substr(0, content_type.find_first_of("; \t")), type);
}

}  // namespace idlens::server::http
