// multipart/form-data (RFC 7578). cpp-httplib's parser is private to its own routing, copies each part, and
// refuses the unquoted names that .NET sends.
#pragma once

#include <string_view>
#include <vector>

#include "server/failure.h"

namespace idlens::server::rest {

inline constexpr std::size_t kMaxFormParts = 16;

/// Both point into the body.
struct FormPart {
  std::string_view name;
  std::string_view content;
};

Outcome<std::vector<FormPart>> split_form(std::string_view content_type, std::string_view body);

}  // namespace idlens::server::rest
