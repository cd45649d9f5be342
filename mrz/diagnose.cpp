#include "mrz/diagnose.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace idlens::mrz {
namespace {

using std::to_string;

constexpr int kShortestTelltale = 15;
constexpr int kDigitsInDataLine = 13;
constexpr std::array<std::string_view, kMaxLines + 1> kCounts{"no", "one", "two", "three"};

int count_digits(const CleanLine& line) {
  return static_cast<int>(std::ranges::count_if(line.text, is_digit));
}

/// Fillers in pairs or a data line's digits, which prose and source code rarely have at this length.
bool is_telltale(const CleanLine& line) {
  const auto foreign = std::ranges::count(line.text, kUnread);
  if (line.text.size() == 9 && line.text.ends_with("<<")) return foreign == 0;
  if (std::ssize(line.text) < kShortestTelltale) return false;
  if (line.text.find("<<") != std::string::npos) return true;
  return count_digits(line) + foreign >= kDigitsInDataLine && count_digits(line) > 0 &&
         is_full_line(line.text);
}

/// A name line without its padding may be too short to tell by itself, but a data line follows it.
bool is_bare_name_line(const CleanLine& line, const CleanLine& next) {
  constexpr int kCardWidth = 30;
  return line.first_foreign.empty() && line.text.find(kFiller) != std::string::npos &&
         is_letter(line.text.front()) && std::ssize(next.text) > kCardWidth &&
         count_digits(next) >= kDigitsInDataLine;
}

std::span<const CleanLine> find_block(std::span<const CleanLine> lines) {
  auto first = std::ranges::find_if(lines, is_telltale);
  if (first != lines.begin() && first != lines.end() && is_bare_name_line(first[-1], *first)) --first;
  const auto last = std::find_if(first, lines.end(), [](const CleanLine& line) {
    // Such as a date in the next cell.
    const bool is_other_value = !line.first_foreign.empty() && std::ssize(line.text) < kShortestTelltale;
    return !is_telltale(line) && line.text.find(kFiller) == std::string::npos &&
           (count_digits(line) < 5 || is_other_value);
  });
  return {first, std::min<std::size_t>(last - first, kMaxLines)};
}

/// A missing line is a likelier accident than a wrong length in every line that is there.
int distance(const Layout& layout, std::span<const CleanLine> block) {
  constexpr int kWrongLength = 100;
  constexpr int kUnusedLine = 150;
  constexpr int kMissingLine = 20;
  constexpr int kWrongOpening = 50;
  const auto present = std::min(block.size(), layout.widths.size());
  int total = kMissingLine * static_cast<int>(layout.widths.size() - present) +
              kUnusedLine * static_cast<int>(block.size() - present);
  for (std::size_t i = 0; i < present; ++i) {
    const int difference = std::abs(layout.widths[i] - static_cast<int>(block[i].text.size()));
    if (difference > 0) total += kWrongLength + difference;
  }
  const auto opens = [&](const CleanLine& line) { return may_open(layout, line.text); };
  // One line of 30 is far more often a third of a card than a licence with a damaged opening.
  if (std::ranges::none_of(block, opens)) total += layout.widths.size() == 1 ? kWrongLength : kWrongOpening;
  return total;
}

/// Miscounted padding is mended when nothing else is wrong, so another line is the likelier cause.
std::optional<std::size_t> line_of_wrong_length(const Layout& layout, std::span<const CleanLine> block) {
  std::optional<std::size_t> blamed;
  for (std::size_t i = 0; i < std::min(block.size(), layout.widths.size()); ++i) {
    if (layout.widths[i] == std::ssize(block[i].text)) continue;
    if (!block[i].text.ends_with(kPadding)) return i;
    blamed = i;
  }
  return blamed;
}

/// Whether a line of the layout that ends in a name is short, and stops before the name's padding.
bool may_cut_name(const Layout& layout, int line, std::string_view text) {
  const std::optional<Span> name = full_name_on(layout, line);
  return name && std::ssize(text) < layout.widths[line] &&
         text.find(kPadding, name->start) == std::string_view::npos;
}

}  // namespace

TextError diagnose(std::span<const CleanLine> lines) {
  const std::span<const CleanLine> block = find_block(lines);
  if (block.empty()) {
    return {TextFault::kNoZone,
            "no machine readable zone found: it is one to three lines of A-Z, 0-9 and <, in UTF-8"};
  }
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (block[i].first_foreign.empty()) continue;
    return {TextFault::kBadCharacter, block[i].first_foreign + " at line " + to_string(i + 1) +
                                          ", position " + to_string(block[i].text.find(kUnread) + 1) +
                                          " cannot stand in a machine readable zone"};
  }
  const std::size_t first_length = block.front().text.size();
  if (block.size() == 1 && first_length > kMaxWidth + kShortestTelltale) {
    return {TextFault::kLineLength,
            "one unbroken line of " + to_string(first_length) +
                " characters found, which splits into no known layout: add the line breaks"};
  }

  const Layout& layout =
      *std::ranges::min_element(layouts(), {}, [&](const Layout& each) { return distance(each, block); });
  if (const auto line = line_of_wrong_length(layout, block)) {
    const std::string& text = block[*line].text;
    const std::string width = to_string(layout.widths[*line]);
    std::string message = "line " + to_string(*line + 1) +
                          " has the wrong length: " + to_string(text.size()) + " characters found, " + width +
                          " expected";
    if (block.size() == layout.widths.size() && may_cut_name(layout, static_cast<int>(*line), text)) {
      message +=
          ". It ends without its padding, so the name may be cut short: copy the whole line again or, "
          "if the document shows no more of the name, add < until the line has " +
          width + " characters";
    }
    return {TextFault::kLineLength, message};
  }
  if (block.size() < layout.widths.size()) {
    return {TextFault::kMissingLine, "a line is missing: " + std::string(kCounts[block.size()]) +
                                         (block.size() == 1 ? " line of " : " lines of ") +
                                         to_string(block.back().text.size()) + " characters found, " +
                                         std::string(kCounts[layout.widths.size()]) + " needed"};
  }
  return {TextFault::kNoZone,
          "no machine readable zone found: the lines have the length of one, but not the opening code or "
          "the dates of any known layout"};
}

}  // namespace idlens::mrz
