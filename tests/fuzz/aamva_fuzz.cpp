// A licence's barcode to fields: parse_aamva.
#include <algorithm>

#include "mrz/aamva.h"
#include "tests/fuzz/fuzz.h"

namespace idlens::fuzz {

void test_input(std::string_view input) {
  const auto record = mrz::parse_aamva(input);
  if (!record) return;
  REQUIRE(record->kind.empty() || record->kind == "driver_license" || record->kind == "id_card");
  REQUIRE(!record->fields.empty());
  for (const auto& [name, value, certain] : record->fields) {
    REQUIRE(std::ranges::count(record->fields, name, &mrz::AamvaField::name) == 1);
    REQUIRE(!value.empty() && value.size() <= mrz::kLongestAamvaValue && is_plain_text(value));
    REQUIRE(value.front() != ' ' && value.back() != ' ' && value.find("  ") == std::string::npos);
    if (name.ends_with("_date"))
      REQUIRE(is_full_date(value) && input.find(value.substr(0, 4)) != std::string_view::npos);
    if (name == "sex") REQUIRE(value == "M" || value == "F" || value == "X");
    if (name == "issuing_state") REQUIRE(value.size() == 3);
  }
}

}  // namespace idlens::fuzz
