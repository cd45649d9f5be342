// Pasted text to a zone: parse_text.
#include <algorithm>
#include <string>

#include "mrz/parse_text.h"
#include "tests/fuzz/fuzz.h"

namespace idlens::fuzz {
namespace {

constexpr std::string_view kAlphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ<";

/// Whether the last character is the check digit of the rest.
bool holds(const std::string& text) {
  std::size_t sum = 0;
  for (std::size_t at = 0; at + 1 < text.size(); ++at)
    sum += kAlphabet.find(text[at]) % 36 * ("731"[at % 3] - '0');
  return text.back() == kAlphabet[sum % 10];
}

/// A long number has a filler for its digit, and goes on in the optional data.
bool number_holds(const std::string& number, const std::string& optional_data) {
  const std::string rest = optional_data.substr(0, optional_data.find('<'));
  if (number.back() != '<') return holds(number);
  return rest.size() >= 2 && (holds(number.substr(0, 9) + rest) || holds(number + rest));
}

/// Doc 9303's positions, stated apart from the layout tables.
bool check_holds(std::string_view layout, std::string_view check, const mrz::Lines& lines) {
  const std::string& top = lines.front();
  if (lines.size() == 1) return holds(check == "composite" ? top : top.substr(0, 15));
  const std::string& second = lines[1];
  if (layout == "TD1") {
    if (check == "document_number") return number_holds(top.substr(5, 10), top.substr(15));
    if (check != "composite") return holds(second.substr(check == "birth_date" ? 0 : 8, 7));
    return holds(top.substr(5) + second.substr(0, 7) + second.substr(8, 7) + second.substr(18));
  }
  if (layout == "FR-ID") {
    if (check == "composite") return holds(top + second);
    return holds(check == "birth_date" ? second.substr(27, 7) : second.substr(0, 13));
  }
  if (check == "document_number")
    return number_holds(second.substr(0, 10), layout == "TD2" ? second.substr(28, 7) : "");
  if (check == "birth_date") return holds(second.substr(13, 7));
  if (check == "expiry_date") return holds(second.substr(21, 7));
  if (check == "composite") return holds(second.substr(0, 10) + second.substr(13, 7) + second.substr(21));
  return holds(second.substr(28, 15)) || second.substr(28, 15) == std::string(15, '<');
}

void check_document(const mrz::Document& document, const mrz::Lines& lines) {
  REQUIRE(std::ranges::equal(lines, document.layout->widths, {},
                             [](const auto& line) { return std::ssize(line); }));
  for (const std::string& line : lines) REQUIRE(line.find_first_not_of(kAlphabet) == std::string::npos);
  for (const mrz::Check& check : document.checks)
    REQUIRE(!check.passed || check_holds(document.layout->name, check.name, lines));
  for (const mrz::Field& field : document.fields) {
    REQUIRE(document.find(field.name) == &field);
    for (const mrz::Span& span : field.spans)
      REQUIRE(span.start >= 0 && span.length >= 0 && span.end() <= std::ssize(lines.at(span.line)));
    if (!field.value) continue;
    REQUIRE(field.value->size() <= 200 && is_plain_text(*field.value));
    REQUIRE(!field.name.ends_with("_date") || is_partial_date(*field.value));
  }
}

void check_corrections(const mrz::ParsedText& zone, std::string_view input) {
  std::size_t quoted = 0;
  for (const mrz::Correction& correction : zone.corrections) {
    const std::string& line = zone.lines.at(correction.line - 1);
    REQUIRE(correction.position >= 1 && correction.position <= std::ssize(line) + 1);
    REQUIRE(is_plain_text(correction.from) && is_plain_text(correction.to));
    quoted += correction.from.size();
  }
  REQUIRE(quoted <= 8 * input.size());
  if (zone.corrections.empty()) {
    for (const std::string& line : zone.lines) REQUIRE(input.find(line) != std::string_view::npos);
  }
  REQUIRE(!zone.guessed || !zone.document.checks_pass());
}

/// A zone that was called valid reads as itself.
void check_second_reading(const mrz::ParsedText& zone) {
  std::string text;
  for (const std::string& line : zone.lines) text += line + '\n';
  const auto result = mrz::parse_text(text, kToday);
  const auto* again = std::get_if<mrz::ParsedText>(&result);
  REQUIRE(again != nullptr && again->lines == zone.lines && again->document.checks_pass());
}

}  // namespace

void test_input(std::string_view input) {
  const auto result = mrz::parse_text(input, kToday);
  if (const auto* error = std::get_if<mrz::TextError>(&result)) {
    REQUIRE(!error->message.empty() && error->message.size() <= 300 && is_plain_text(error->message));
    return;
  }
  const auto& zone = std::get<mrz::ParsedText>(result);
  check_document(zone.document, zone.lines);
  check_corrections(zone, input);
  if (zone.document.checks_pass()) check_second_reading(zone);
}

}  // namespace idlens::fuzz
