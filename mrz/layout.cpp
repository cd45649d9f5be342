// Matches lines against the layouts.
#include "mrz/layout.h"

#include <algorithm>
#include <limits>

#include "mrz/check_digit.h"

namespace idlens::mrz {
namespace {

enum class Match : std::uint8_t { kNo, kPossible, kCertain };

Match match_pattern(std::string_view pattern, std::string_view line) {
  if (pattern.empty() || line.size() < pattern.size()) return Match::kNo;
  Match match = Match::kCertain;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (line[i] == kUnread) {
      match = Match::kPossible;
    } else if (pattern[i] == '@' ? !is_letter(line[i]) : pattern[i] != line[i]) {
      return Match::kNo;
    }
  }
  return match;
}

Match match_opening(const Layout& layout, std::string_view line) {
  const auto& [first, second] = layout.opening.patterns;
  return std::max(match_pattern(first, line), match_pattern(second, line));
}

Match match_layout(const Layout& layout, const Lines& lines) {
  const auto has_width = [](int width, const std::string& line) { return width == std::ssize(line); };
  if (!std::ranges::equal(layout.widths, lines, has_width)) return Match::kNo;
  return match_opening(layout, lines[layout.opening.line]);
}

/// Counts the positions for which `holds(class, character)` is true.
template <typename Predicate>
int count_positions(const Layout& layout, const Lines& lines, Predicate holds) {
  int count = 0;
  for (int line = 0; line < std::ssize(lines); ++line) {
    for (int column = 0; column < layout.widths[line]; ++column) {
      if (holds(char_class_at(layout, line, column), lines[line][column])) ++count;
    }
  }
  return count;
}

/// How well the characters that were read bear a layout out.
int evidence_for(const Layout& layout, const Lines& lines) {
  int evidence = -count_positions(layout, lines, [](CharClass char_class, char character) {
    return character != kUnread && !allows(char_class, character);
  });
  for (const CheckSpec& check : layout.checks) {
    const Verdict verdict = verify(check, lines);
    if (verdict == Verdict::kHolds) ++evidence;
    // A blank visa ends in fillers, which satisfy one of a passport's checks and break the other.
    if (verdict == Verdict::kBroken) evidence -= 2;
  }
  return evidence;
}

}  // namespace

CharClass char_class_at(const Layout& layout, int line, int column) { return layout.classes[line][column]; }

bool is_full_line(std::string_view text) {
  return std::ranges::any_of(layouts(),
                             [&](const Layout& layout) { return layout.widths.back() == std::ssize(text); });
}

std::optional<Span> full_name_on(const Layout& layout, int line) {
  const auto name = std::ranges::find(layout.fields, Meaning::kFullName, &FieldSpec::meaning);
  if (name == layout.fields.end() || name->spans.front().line != line) return std::nullopt;
  return name->spans.front();
}

bool may_open(const Layout& layout, std::string_view line) {
  return match_opening(layout, line) != Match::kNo;
}

bool has_digits_in_place(const Layout& layout, const Lines& lines) {
  const int digits = count_positions(layout, lines, [](CharClass char_class, char character) {
    return char_class == CharClass::kDigit && (is_digit(character) || character == kUnread);
  });
  const int letters = count_positions(layout, lines, [](CharClass char_class, char character) {
    return char_class == CharClass::kDigit && is_letter(character);
  });
  return digits > letters;
}

const Layout* identify_layout(const Lines& lines) {
  const Layout* best = nullptr;
  int best_evidence = std::numeric_limits<int>::min();
  bool tied = false;
  for (const Layout& layout : layouts()) {
    const Match match = match_layout(layout, lines);
    if (match == Match::kNo) continue;
    if (has_digits_in_place(layout, lines)) {
      if (match == Match::kCertain && best == nullptr) return &layout;
      const int evidence = evidence_for(layout, lines);
      if (evidence >= best_evidence) {
        // A variant that does no better than the general layout of its name gives way to it.
        tied = evidence == best_evidence && best != nullptr && best->name != layout.name;
        best = &layout;
        best_evidence = evidence;
      }
    }
    if (match == Match::kCertain) break;
  }
  return tied ? nullptr : best;
}

}  // namespace idlens::mrz
