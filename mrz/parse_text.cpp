// Searches cleaned text for the lines that read best as a zone.
#include "mrz/parse_text.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "mrz/clean_text.h"
#include "mrz/diagnose.h"
#include "mrz/repair.h"
#include "mrz/repair_lookalikes.h"

namespace idlens::mrz {
namespace {

using std::chrono::year_month_day;

/// A zone and the cleaned lines, first to one past the last, that it was read from.
struct Candidate {
  ParsedText zone;
  std::size_t first = 0;
  std::size_t end = 0;
};

/// Passed checks less failed ones.
int check_balance(const Candidate& candidate) {
  int balance = 0;
  for (const Check& check : candidate.zone.document.checks) balance += check.passed ? 1 : -1;
  return balance;
}

/// Joins lines and cuts them again at the layout's widths, which must add up to theirs.
std::vector<CleanLine> rewrap(const Layout& layout, std::span<const CleanLine> pieces) {
  CleanLine whole;
  std::vector<int> breaks;
  for (const CleanLine& piece : pieces) {
    const int offset = static_cast<int>(whole.text.size());
    breaks.push_back(offset);
    for (const Correction& edit : piece.edits) whole.edits.emplace_back(edit).position += offset;
    if (offset > 0) whole.edits.push_back({0, offset + 1, "", "", "line_break"});
    whole.text += piece.text;
    whole.first_foreign += piece.first_foreign;
  }
  std::vector<CleanLine> lines;
  int start = 0;
  for (const int width : layout.widths) {
    CleanLine& line = lines.emplace_back(CleanLine{whole.text.substr(start, width), {}, whole.first_foreign});
    const bool was_a_break = std::ranges::find(breaks, start) != breaks.end();
    if (!was_a_break) line.edits.push_back({0, 1, "", "", "line_break"});
    for (const Correction& edit : whole.edits) {
      const int position = edit.position - start;
      const bool is_kept_break = edit.reason == "line_break" && position == 1;
      if (position >= 1 && position <= width && !is_kept_break)
        line.edits.emplace_back(edit).position = position;
    }
    start += width;
  }
  return lines;
}

/// Reads text that lost its line breaks, or was wrapped at another width, from `first` on.
std::optional<Candidate> read_rewrapped(const Layout& layout, std::span<const CleanLine> lines,
                                        std::size_t first, year_month_day today) {
  constexpr std::size_t kMostPieces = 6;
  const std::size_t limit = std::min(lines.size(), first + kMostPieces);
  const int total = std::accumulate(layout.widths.begin(), layout.widths.end(), 0);
  std::ptrdiff_t length = 0;
  std::size_t end = first;
  while (end < limit && length < total) length += std::ssize(lines[end++].text);
  if (length != total) return std::nullopt;
  auto zone = read_as(layout, rewrap(layout, lines.subspan(first, end - first)), today);
  if (!zone) return std::nullopt;
  // Several pieces may add up by chance, as when one line lost a character and another gained one.
  const Document& document = zone->document;
  if (end - first > 1 && (document.checks.empty() || !document.checks_pass() || !document.warnings.empty())) {
    return std::nullopt;
  }
  return Candidate{*std::move(zone), first, end};
}

std::vector<Candidate> find_candidates(std::span<const CleanLine> lines, year_month_day today) {
  std::vector<Candidate> candidates;
  for (std::size_t first = 0; first < lines.size(); ++first) {
    for (const Layout& layout : layouts()) {
      const std::size_t count = layout.widths.size();
      auto zone =
          first + count <= lines.size() ? read_as(layout, lines.subspan(first, count), today) : std::nullopt;
      if (zone) {
        candidates.push_back({*std::move(zone), first, first + count});
      } else if (auto rewrapped = read_rewrapped(layout, lines, first, today)) {
        candidates.push_back(*std::move(rewrapped));
      }
    }
  }
  return candidates;
}

/// Orders the corrections, and joins neighbours of one reason: a lower-case name is one entry.
std::vector<Correction> merged(std::vector<Correction> corrections) {
  std::ranges::stable_sort(corrections, {},
                           [](const Correction& each) { return std::pair(each.line, each.position); });
  std::vector<Correction> result;
  for (Correction& next : corrections) {
    Correction* last = result.empty() ? nullptr : &result.back();
    if (last != nullptr && last->line == next.line && last->reason == next.reason &&
        last->position + std::ssize(last->to) == next.position) {
      last->from += next.from;
      last->to += next.to;
    } else {
      result.push_back(std::move(next));
    }
  }
  return result;
}

}  // namespace

void ParsedText::replace(int line, int column, char to, std::string_view reason) {
  corrections.push_back({line + 1, column + 1, {std::exchange(lines[line][column], to)}, {to}, reason});
}

std::string_view fault_code(TextFault fault) {
  switch (fault) {
    case TextFault::kTooLong:
      return "too_long";
    case TextFault::kNoZone:
      return "no_zone";
    case TextFault::kMissingLine:
      return "missing_line";
    case TextFault::kLineLength:
      return "line_length";
    case TextFault::kBadCharacter:
      return "bad_character";
    case TextFault::kManyZones:
      break;
  }
  return "many_zones";
}

std::variant<ParsedText, TextError> parse_text(std::string_view text, year_month_day today) {
  if (text.size() > kMaxTextBytes) {
    return TextError{TextFault::kTooLong, "the text has " + std::to_string(text.size()) +
                                              " bytes, and the limit is " + std::to_string(kMaxTextBytes)};
  }
  const std::vector<CleanLine> lines = clean_text(text);
  std::vector<Candidate> candidates = find_candidates(lines, today);
  if (candidates.empty()) return diagnose(lines);

  Candidate& best = *std::ranges::min_element(candidates, {}, [](const Candidate& each) {
    return std::tuple(-check_balance(each), each.zone.document.warnings.size(), each.zone.corrections.size());
  });
  const auto is_another_zone = [&](const Candidate& other) {
    const bool apart = other.end <= best.first || other.first >= best.end;
    return apart && check_balance(other) >= 0 && other.zone.lines != best.zone.lines;
  };
  if (std::ranges::any_of(candidates, is_another_zone)) {
    return TextError{TextFault::kManyZones,
                     "the text holds more than one machine readable zone: send one at a time"};
  }
  guess_by_checks(best.zone, today);
  best.zone.corrections = merged(std::move(best.zone.corrections));
  return std::move(best.zone);
}

}  // namespace idlens::mrz
