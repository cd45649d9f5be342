#include "mrz/repair.h"

#include <algorithm>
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

void replace(ParsedText& zone, int line, int column, char to, std::string_view reason) {
  char& character = zone.lines[line][column];
  zone.corrections.push_back({line + 1, column + 1, {character}, {to}, reason});
  character = to;
}

/// What OCR makes of a filler. Outside names only K is taken for one, as no check digit tells them apart.
constexpr std::string_view kStraysInNames = "KCELSX";
constexpr std::string_view kStraysInData = "K";

/// Stray letters with an E among them can spell a name, such as LEE. No name has a letter thrice in a row.
bool could_be_name(std::string_view word) {
  if (word.size() == 1 || word.find('E') == kNowhere) return false;
  for (std::size_t i = 2; i < word.size(); ++i) {
    if (word[i] == word[i - 1] && word[i] == word[i - 2]) return false;
  }
  return true;
}

/// Whether text holds only fillers and runs of `strays` that spell no name.
bool is_misread_padding(std::string_view text, std::string_view strays) {
  for (auto start = text.find_first_not_of(kFiller); start != kNowhere;) {
    const auto end = text.find(kFiller, start);
    const std::string_view word = text.substr(start, end - start);
    if (word.find_first_not_of(strays) != kNowhere || could_be_name(word)) return false;
    start = text.find_first_not_of(kFiller, end);
  }
  return true;
}

bool ends_in_name(const Layout& layout, int line) {
  return std::ranges::any_of(layout.fields, [&](const FieldSpec& field) {
    return field.meaning == Meaning::kFullName && field.spans.front().line == line;
  });
}

/// Adds or removes fillers at a column, so that the line has its width.
void resize_at(ParsedText& zone, int line, int column, int width) {
  std::string& text = zone.lines[line];
  const int change = width - static_cast<int>(text.size());
  for (Correction& earlier : zone.corrections) {
    if (earlier.line == line + 1 && earlier.position > column) {
      earlier.position = std::clamp(earlier.position + change, column + 1, width + 1);
    }
  }
  const std::size_t removed = std::max(-change, 0);
  const std::string added(std::max(change, 0), kFiller);
  zone.corrections.push_back({line + 1, column + 1, text.substr(column, removed), added, "padding_length"});
  text.replace(column, removed, added);
}

/// No check digit covers a name, so its line is resized only where the name has plainly ended.
bool resize_name_line(ParsedText& zone, int line, int width, bool may_have_lost_letters) {
  const std::string_view text = zone.lines[line];
  const int length = static_cast<int>(text.size());
  // A whole passport line is not a card's line with fillers to spare.
  if (length == kMaxWidth) return false;
  if (length < width && may_have_lost_letters) return false;
  // Germany's state code ends in two fillers of its own.
  const std::size_t name_start = line == 0 ? 5 : 0;
  const auto first_letter = text.find_first_not_of(kFiller, name_start);
  auto padding = text.find(kPadding, first_letter);
  // Two fillers end the given names, but after the surname they only announce them.
  if (padding == kNowhere && text.ends_with("<<") && text.find("<<", name_start) < text.size() - 2) {
    padding = text.size() - 2;
  }
  if (padding == kNowhere || std::cmp_greater(padding, width) ||
      !is_misread_padding(text.substr(padding), kStraysInNames)) {
    return false;
  }
  resize_at(zone, line, std::min(length, width), width);
  return true;
}

/// Resizes the line's one long run of fillers. The caller must see the composite check confirm it.
bool resize_data_line(ParsedText& zone, int line, int width) {
  const std::string_view text = zone.lines[line];
  const int change = width - static_cast<int>(text.size());
  // Just as well a line cut off before its last digit, which padding would invent one time in ten.
  if (change == 1 && text.ends_with("<0")) return false;
  const auto start = text.rfind(kPadding);
  if (start == kNowhere) return false;
  const int run_end = static_cast<int>(start + kPadding.size());
  const auto before_run = text.find_last_not_of(kFiller, start);
  if (before_run == kNowhere || run_end + change <= static_cast<int>(before_run) + 1) return false;
  resize_at(zone, line, std::min(run_end, run_end + change), width);
  return true;
}

/// A Swiss licence's first line ends in positions that hold nothing but fillers. They are restored if every
/// position before them holds a character of its class, so that none can have been lost.
bool restore_fixed_padding(const Layout& layout, ParsedText& zone) {
  const std::string_view text = zone.lines.front();
  const int length = static_cast<int>(text.size());
  const int width = layout.widths.front();
  if (length > width) return false;
  for (int column = 0; column < width; ++column) {
    const char character = column < length ? text[column] : kFiller;
    const CharClass char_class = char_class_at(layout, 0, column);
    if (!allows(char_class, character)) return false;
    if (character == kFiller && char_class != CharClass::kFillerOnly) return false;
  }
  resize_at(zone, 0, length, width);
  return true;
}

/// A swap that the position's class dictates involves no choice, so a check that then holds confirms it.
void repair_lookalikes(const Layout& layout, ParsedText& zone) {
  for (int line = 0; line < std::ssize(zone.lines); ++line) {
    const std::string& text = zone.lines[line];
    for (int column = 0; column < std::ssize(text); ++column) {
      const CharClass char_class = char_class_at(layout, line, column);
      if (allows(char_class, text[column])) continue;
      const bool after_filler = column > 0 && text[column - 1] == kFiller;
      if (text[column] == 'K' && (after_filler || char_class == CharClass::kFillerOnly)) {
        replace(zone, line, column, kFiller, "stray_in_padding");
        continue;
      }
      const Lookalikes& pairs = is_digit(text[column]) ? kDigitForLetter : kLetterForDigit;
      const auto index = pairs.from.find(text[column]);
      if (index != kNowhere && allows(char_class, pairs.to[index])) {
        replace(zone, line, column, pairs.to[index], pairs.reason);
      }
    }
  }
}

/// A long number's check digit stands in the optional data, whose class also allows letters.
void repair_overflow_digit(ParsedText& zone) {
  if (zone.document.layout->overflow.length == 0) return;
  const Span digit = zone.document.checks.front().digit;
  const auto index = kLetterForDigit.from.find(text_at(zone.lines, digit));
  if (index != kNowhere)
    replace(zone, digit.line, digit.start, kLetterForDigit.to[index], kLetterForDigit.reason);
}

/// A letter less than three fillers from the name may be an initial, and stays.
void repair_padding(const Layout& layout, ParsedText& zone) {
  const auto is_padding_warning = [](const Warning& warning) {
    return warning.oddity == Oddity::kTextInNamePadding;
  };
  const bool name_has_strays = std::ranges::any_of(zone.document.warnings, is_padding_warning);
  for (const FieldSpec& field : layout.fields) {
    if (field.is_name() ? !name_has_strays : field.meaning != Meaning::kText) continue;
    const Span span = field.spans.front();
    const std::string_view text = text_at(zone.lines, span);
    const auto padding = text.find(kPadding, field.is_name() ? text.find_first_not_of(kFiller) : 0);
    if (padding == kNowhere ||
        !is_misread_padding(text.substr(padding), field.is_name() ? kStraysInNames : kStraysInData)) {
      continue;
    }
    for (int i = static_cast<int>(padding); i < span.length; ++i) {
      if (text[i] != kFiller) replace(zone, span.line, span.start + i, kFiller, "stray_in_padding");
    }
  }
}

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

void repair_forbidden_o(ParsedText& zone) {
  if (letter_o_in_numbers(zone.document) != LetterO::kNeverUsed) return;
  const Field* number = zone.document.find("document_number");
  if (number == nullptr || number->spans.empty()) return;
  const auto in_number = [&](int line, int column) { return number->spans.front().contains(line, column); };
  for (const Span& letter : find_letter_o(zone.lines, in_number)) {
    replace(zone, letter.line, letter.start, '0', kLetterForDigit.reason);
  }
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

bool has_composite(const Layout& layout) {
  return !layout.checks.empty() && layout.checks.back().name == "composite";
}

}  // namespace

std::optional<ParsedText> read_as(const Layout& layout, std::span<const CleanLine> lines,
                                  year_month_day today) {
  // The shortest line that can be mended: a one-letter name and its padding.
  constexpr std::size_t kShortestLine = 1 + kPadding.size();
  const auto is_unfit = [](const CleanLine& line) {
    return !line.first_foreign.empty() || line.text.size() < kShortestLine ||
           std::ssize(line.text) > 2L * kMaxWidth;
  };
  if (std::ranges::any_of(lines, is_unfit)) return std::nullopt;

  ParsedText zone;
  bool needs_checks = false;
  bool first_line_resized = false;
  for (int line = 0; line < std::ssize(lines); ++line) {
    zone.lines.push_back(lines[line].text);
    for (const Correction& edit : lines[line].edits) zone.corrections.emplace_back(edit).line = line + 1;
    const int width = layout.widths[line];
    if (std::ssize(zone.lines[line]) == width) continue;
    if (ends_in_name(layout, line)) {
      // A card's name line has no opening to show that it is whole at the start.
      const bool may_have_lost_letters = lines[line].joins_words || (line > 0 && lines[line].follows_word);
      if (!resize_name_line(zone, line, width, may_have_lost_letters)) return std::nullopt;
    } else if (line == 0 && layout.checks.empty()) {
      if (!restore_fixed_padding(layout, zone)) return std::nullopt;
    } else {
      if (!has_composite(layout) || !resize_data_line(zone, line, width)) return std::nullopt;
      needs_checks = true;
    }
    first_line_resized = first_line_resized || line == 0;
  }
  // Prose is full of O, I and S, which the next step would turn into the digits that it lacks.
  needs_checks = needs_checks || !has_digits_in_place(layout, zone.lines);

  repair_lookalikes(layout, zone);
  if (identify_layout(zone.lines) != &layout) return std::nullopt;
  zone.document = interpret(layout, zone.lines, today);
  repair_padding(layout, zone);
  repair_overflow_digit(zone);
  repair_forbidden_o(zone);
  zone.document = interpret(layout, zone.lines, today);

  if (needs_checks && (layout.checks.empty() || !zone.document.checks_pass())) return std::nullopt;
  // Characters lost or gained at the start of a line shift its codes and the name, and fail no check.
  if (first_line_resized && (zone.document.has_warning(Oddity::kUnknownState, "issuing_state") ||
                             zone.document.has_warning(Oddity::kUnknownDocumentCode, "document_code"))) {
    return std::nullopt;
  }
  return zone;
}

void repair_letter_o(ParsedText& zone, year_month_day today) {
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
      replace(attempt, suspects[i].line, suspects[i].start, digit, "chosen_by_check");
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
