#include "mrz/repair_padding.h"

#include <algorithm>
#include <utility>

namespace idlens::mrz {
namespace {

constexpr auto kNowhere = std::string_view::npos;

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

}  // namespace

bool resize_name_line(ParsedText& zone, Span name, bool may_have_lost_letters) {
  const std::string_view text = zone.lines[name.line];
  const int length = static_cast<int>(text.size());
  const int width = name.end();
  // A whole passport line is not a card's line with fillers to spare.
  if (length == kMaxWidth) return false;
  const auto first_letter = text.find_first_not_of(kFiller, name.start);
  auto padding = text.find(kPadding, first_letter);
  // Two fillers end the given names, but after the surname they only announce them.
  if (padding == kNowhere && text.ends_with("<<") && text.find("<<", name.start) < text.size() - 2) {
    padding = text.size() - 2;
  }
  if (padding == kNowhere || std::cmp_greater(padding, width) ||
      !is_misread_padding(text.substr(padding), kStraysInNames)) {
    return false;
  }
  // What a short line has lost may be half of the separator, and then the given names would join the surname.
  const std::string_view words = text.substr(name.start, padding - name.start);
  const bool may_have_lost_separator = words.find(kFiller) != kNowhere && words.find(kSeparator) == kNowhere;
  if (length < width && (may_have_lost_letters || may_have_lost_separator)) return false;
  resize_at(zone, name.line, std::min(length, width), width);
  return true;
}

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

void clear_strays_from_padding(const Layout& layout, ParsedText& zone) {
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
      if (text[i] != kFiller) zone.replace(span.line, span.start + i, kFiller, "stray_in_padding");
    }
  }
}

}  // namespace idlens::mrz
