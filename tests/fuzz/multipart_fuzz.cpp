// multipart/form-data. The input's first line is the Content-Type, and the rest is the body.
#include "server/rest/multipart.h"
#include "tests/fuzz/fuzz.h"

namespace idlens::fuzz {

void test_input(std::string_view input) {
  const std::string_view type = take_until('\n', input);
  const auto split = server::rest::split_form(type, input);
  const auto* parts = std::get_if<std::vector<server::rest::FormPart>>(&split);
  if (parts == nullptr) return;
  REQUIRE(parts->size() <= server::rest::kMaxFormParts);
  // Each part lies after the last, between a blank line and a boundary.
  const char* taken = input.data();
  for (const auto& [name, content] : *parts) {
    REQUIRE(taken < name.data() && name.data() + name.size() < content.data());
    REQUIRE(std::string_view(input.data(), content.data()).ends_with("\r\n\r\n"));
    taken = content.data() + content.size();
    REQUIRE(input.substr(taken - input.data()).starts_with("\r\n--"));
  }
}

}  // namespace idlens::fuzz
