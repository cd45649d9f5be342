#include "mrz/repair_lookalikes.h"

#include <utility>

#include "mrz/national.h"

namespace idlens::mrz {
namespace {

using std::chrono::year_month_day;

constexpr auto kNowhere = std::string_view::npos;

/// Each character of `from` is mistaken for the one at the same place in `to`.
struct Lookalikes {
  std::string_view from;
  std::string_view to;
  std::string_view reason;
};

constexpr Lookalikes kDigitForLetter{"012568", "OIZSGB", "letter_expected"};
constexpr Lookalikes kLetterForDigit{"OQDILZSGB", "000112568", "digit_expected"};

/// The letters O among the positions for which `is_suspect(line, column)` holds.
template <typename Predicate>
std::vector<Span> find_letter_o(const Lines& lines, Predicate is_suspect) {
  std::vector<Span> found;
  for (int line = 0; line < std::ssize(lines); ++line) {
    for (int column = 0; column < std::ssize(lines[line]); ++column) {
      if (lines[line][column] == 'O' && is_suspect(line, column)) found.push_back({line, column, 1});
    }
  }
  return found;
}

/// The letters I, B, S and Z that stand among the digits of the document number. Letters that open a number
/// are its series, and one with other letters further on is of a kind that mixes them with digits.
std::vector<Span> find_lookalikes_in_number(const ParsedText& zone) {
  const Field* field = zone.document.find("document_number");
  if (field == nullptr) return {};
  std::string number;
  std::vector<Span> places;
  for (const Span& span : field->spans) {
    number += text_at(zone.lines, span);
    for (int column = span.start; column < span.end(); ++column) places.push_back({span.line, column, 1});
  }
  const auto first_digit = number.find_first_of("0123456789");
  if (first_digit == kNowhere || number.find_first_not_of("0123456789OIBSZ", first_digit) != kNowhere)
    return {};

  const auto is_numeral = [&](std::size_t i) { return is_digit(number[i]) || number[i] == 'O'; };
  std::vector<Span> found;
  for (std::size_t i = first_digit + 1; i < number.size(); ++i) {
    // A number that opens with a letter may well close with one, as Singapore's do.
    const bool digits_go_on = i + 1 < number.size() ? is_numeral(i + 1) : first_digit == 0;
    if (!is_numeral(i) && is_numeral(i - 1) && digits_go_on) found.push_back(places[i]);
  }
  return found;
}

/// The letters that may be digits, in positions of mixed class that only failed checks cover.
std::vector<Span> find_suspects(const ParsedText& zone) {
  const Layout& layout = *zone.document.layout;
  const auto is_in_doubt = [&](int line, int column) {
    bool covered = false;
    for (std::size_t i = 0; i < layout.checks.size(); ++i) {
      if (!layout.checks[i].covers.contains(line, column)) continue;
      if (zone.document.checks[i].passed) return false;
      covered = true;
    }
    return covered && char_class_at(layout, line, column) == CharClass::kAlphanumeric;
  };
  std::vector<Span> suspects;
  if (letter_o_in_numbers(zone.document) != LetterO::kUsed) suspects = find_letter_o(zone.lines, is_in_doubt);
  for (const Span& letter : find_lookalikes_in_number(zone)) {
    if (is_in_doubt(letter.line, letter.start)) suspects.push_back(letter);
  }
  return suspects;
}

}  // namespace

void repair_lookalikes(const Layout& layout, ParsedText& zone) {
  for (int line = 0; line < std::ssize(zone.lines); ++line) {
    const std::string& text = zone.lines[line];
    for (int column = 0; column < std::ssize(text); ++column) {
      const CharClass char_class = char_class_at(layout, line, column);
      if (allows(char_class, text[column])) continue;
      const bool after_filler = column > 0 && text[column - 1] == kFiller;
      if (text[column] == 'K' && (after_filler || char_class == CharClass::kFillerOnly)) {
        zone.replace(line, column, kFiller, "stray_in_padding");
        continue;
      }
      const Lookalikes& pairs = is_digit(text[column]) ? kDigitForLetter : kLetterForDigit;
      const auto index = pairs.from.find(text[column]);
      if (index != kNowhere && allows(char_class, pairs.to[index])) {
        zone.replace(line, column, pairs.to[index], pairs.reason);
      }
    }
  }
}

void repair_overflow_digit(ParsedText& zone) {
  if (zone.document.layout->overflow.length == 0) return;
  const Span digit = zone.document.checks.front().digit;
  const auto index = kLetterForDigit.from.find(text_at(zone.lines, digit));
  if (index != kNowhere)
    zone.replace(digit.line, digit.start, kLetterForDigit.to[index], kLetterForDigit.reason);
}

void repair_forbidden_o(ParsedText& zone) {
  if (letter_o_in_numbers(zone.document) != LetterO::kNeverUsed) return;
  const Field* number = zone.document.find("document_number");
  if (number == nullptr || number->spans.empty()) return;
  const auto in_number = [&](int line, int column) { return number->spans.front().contains(line, column); };
  for (const Span& letter : find_letter_o(zone.lines, in_number)) {
    zone.replace(letter.line, letter.start, '0', kLetterForDigit.reason);
  }
}

void guess_by_checks(ParsedText& zone, year_month_day today) {
  constexpr std::size_t kMostSuspects = 6;
  if (zone.document.checks_pass()) return;
  const Layout& layout = *zone.document.layout;
  const std::vector<Span> suspects = find_suspects(zone);
  if (suspects.size() > kMostSuspects) return;

  std::optional<ParsedText> solution;
  for (unsigned choice = 1; choice < 1U << suspects.size(); ++choice) {
    ParsedText attempt = zone;
    for (std::size_t i = 0; i < suspects.size(); ++i) {
      if ((choice >> i & 1U) == 0) continue;
      const char digit = kLetterForDigit.to[kLetterForDigit.from.find(text_at(zone.lines, suspects[i]))];
      attempt.replace(suspects[i].line, suspects[i].start, digit, "chosen_by_check");
    }
    attempt.document = interpret(layout, attempt.lines, today);
    if (!attempt.document.checks_pass()) continue;
    if (solution) return;
    solution = std::move(attempt);
  }
  if (!solution) return;
  // A check that chose the repair cannot also vouch for it: a wrong digit beside a true O would pass one
  // time in ten. So the verdicts stay those of the text as it was given.
  solution->document.checks = zone.document.checks;
  solution->guessed = true;
  zone = *std::move(solution);
}

}  // namespace idlens::mrz
