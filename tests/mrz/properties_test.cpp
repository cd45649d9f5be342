// Properties over random zones. The writer here follows the standard and uses none of the layout tables.
#include <algorithm>
#include <map>

#include "mrz/check_digit.h"
#include "tests/mrz/properties.h"
#include "tests/mrz/specimens.h"

namespace idlens::mrz::test {
namespace {

struct WrittenZone {
  Lines lines;
  std::map<std::string, std::string> values;
  std::vector<Span> checked;  ///< What the check digits cover, and those digits.
};

std::string padded(std::string text, int width) {
  std::ranges::replace(text, ' ', kFiller);
  text.resize(width, kFiller);
  return text;
}

std::string checked(const std::string& text) { return text + check_digit(text); }

std::string checked_date(const std::string& iso) {
  return checked(iso.substr(2, 2) + iso.substr(5, 2) + iso.substr(8));
}

WrittenZone any_zone() {
  const auto layout = *rc::gen::element<std::string>("TD1", "TD2", "TD3", "MRV-A", "MRV-B");
  const int longest_number = std::map<std::string, int>{{"TD1", 22}, {"TD2", 14}}[layout];
  WrittenZone zone;
  auto& values = zone.values;
  values = {
      {"issuing_state", *rc::gen::element<std::string>("UTO", "POL", "TUR", "BEL")},
      {"nationality", *rc::gen::element<std::string>("UTO", "XXA", "JPN")},
      {"document_number", any_text(kAlphanumerics, 1, std::max(longest_number, 9))},
      {"surname", any_text(kLetters, 1, 8) + ' ' + any_text(kLetters, 1, 4)},
      {"given_names", any_text(kLetters, 1, 8) + ' ' + any_text(kLetters, 1, 6)},
      {"birth_date", any_date(1928, 2026)},
      {"expiry_date", any_date(1988, 2086)},
      {"sex", any_text("MFX", 1, 1)},
  };
  const bool outlasts_childhood = values["birth_date"] > "2013" && values["expiry_date"] > "2043";
  if (values["birth_date"] > values["expiry_date"] || outlasts_childhood)
    values["birth_date"] = any_date(1928, 1987);
  const std::string& number = values["document_number"];
  const bool is_long = number.size() > 9;
  const std::string number_field = is_long ? number.substr(0, 9) + kFiller : checked(padded(number, 9));
  const std::string optional = is_long ? checked(number).substr(9) : any_text(kAlphanumerics, 0, 7);
  const std::string name = values["surname"] + "<<" + values["given_names"];
  const std::string birth = checked_date(values["birth_date"]);
  const std::string expiry = checked_date(values["expiry_date"]);
  const std::string dates = birth + (values["sex"] == "X" ? "<" : values["sex"]) + expiry;

  if (layout == "TD1") {
    const std::string upper = number_field + padded(optional, 15);
    const std::string second = padded(any_text(kLetters, 0, 11), 11);
    zone.lines = {"ID" + values["issuing_state"] + upper,
                  dates + values["nationality"] + second + check_digit(upper + birth + expiry + second),
                  padded(name, 30)};
    zone.checked = {{0, 5, 25}, {1, 0, 7}, {1, 8, 7}, {1, 18, 12}};
    return zone;
  }
  const int width = layout == "TD3" || layout == "MRV-A" ? 44 : 36;
  std::string tail = padded(optional, width - 28);
  zone.checked = {{1, 0, 10}, {1, 13, 7}, {1, 21, 7}};
  if (layout.starts_with("TD")) {
    tail = layout == "TD3" ? checked(padded(optional, 14)) : padded(optional, 7);
    tail += check_digit(number_field + birth + expiry + tail);
    zone.checked.push_back({1, 28, width - 28});
  }
  const std::string code = layout == "TD3" ? "P<" : (layout == "TD2" ? "ID" : "V<");
  zone.lines = {padded(code + values["issuing_state"] + name, width),
                number_field + values["nationality"] + dates + tail};
  return zone;
}

bool passes_as_text(const Lines& lines) {
  const auto result = parse_text(joined(lines), kToday);
  const auto* parsed = std::get_if<ParsedText>(&result);
  return parsed != nullptr && parsed->document.checks_pass();
}

TEST(Properties, WrittenFieldsParseBackTheSame) {
  expect_property([] {
    const WrittenZone zone = any_zone();
    const ParsedText parsed = std::get<ParsedText>(parse_text(joined(zone.lines), kToday));
    RC_ASSERT(parsed.lines == zone.lines);
    RC_ASSERT(parsed.corrections.empty());
    RC_ASSERT(parsed.document.checks_pass());
    for (const auto& [name, value] : zone.values)
      RC_ASSERT(parsed.document.value(name).value_or("none") == value);
  });
}

TEST(Properties, NoChangedDigitUnderACheckPasses) {
  expect_property([] {
    const WrittenZone zone = any_zone();
    const int step = any_between(1, 9);
    for (const Span& span : zone.checked) {
      for (int column = span.start; column < span.end(); ++column) {
        const char digit = zone.lines[span.line][column];
        if (!is_digit(digit)) continue;
        const Lines changed = with(zone.lines, span.line, column, std::to_string((digit - '0' + step) % 10));
        RC_ASSERT_FALSE(read(changed).checks_pass());
        RC_ASSERT_FALSE(passes_as_text(changed));
      }
    }
  });
}

TEST(Properties, DamagedTextGivesAWellFormedZoneOrAnErrorWithoutItsData) {
  expect_property([] {
    WrittenZone zone = any_zone();
    std::string text = joined(zone.lines);
    for (int edits = any_between(1, 3); edits > 0; --edits) {
      const int place = any_between(0, static_cast<int>(text.size()));
      text.replace(place, any_between(0, 12), any_text("<<<<<KO0 \n*&\xC2\xAB", 0, 4));
    }
    const auto result = parse_text(text, kToday);
    if (const auto* parsed = std::get_if<ParsedText>(&result)) {
      RC_ASSERT(identify_layout(parsed->lines) == parsed->document.layout);
    } else {
      RC_ASSERT(std::get<TextError>(result).message.find(zone.lines[1].substr(0, 4)) == std::string::npos);
    }
  });
}

}  // namespace
}  // namespace idlens::mrz::test
