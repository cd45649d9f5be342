// ASCII text compared without regard to case, as the names in HTTP and MIME are.
#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

namespace idlens::server {

inline bool equals_in_any_case(std::string_view text, std::string_view word) {
  const auto lower = [](unsigned char each) { return std::tolower(each); };
  return std::ranges::equal(text, word, {}, lower, lower);
}

inline bool starts_in_any_case(std::string_view text, std::string_view start) {
  return equals_in_any_case(text.substr(0, start.size()), start);
}

}  // namespace idlens::server
