#include "ocr/print/value_extent.h"

#include <algorithm>

namespace idlens::ocr {
namespace {

bool has_english_word(const Phrase& line) {
  const std::string text = " " + line.text + " ";
  return std::ranges::any_of(
      std::initializer_list<const char*>{" of ", " ministry ", " police ", " office ", " embassy "},
      [&](const char* word) { return text.find(word) != std::string::npos; });
}

}  // namespace

std::vector<const Phrase*> international_lines(std::vector<const Phrase*> lines, const Phrases& page) {
  if (lines.size() < 2) return lines;
  const auto is_foreign = [](const Phrase& line) { return latin_part(line.letters).empty(); };
  // Cyrillic "МВР" can be read as Latin.
  const bool is_in_two_scripts = std::ranges::count_if(page.values, is_foreign) >= 3 &&
                                 std::ranges::none_of(lines.front()->letters, &Letter::is_only_latin);
  const bool is_translated = has_english_word(*lines.back()) && !has_english_word(*lines.front()) &&
                             spell(lines.front()->letters).size() > lines.front()->letters.size();
  if (lines.size() == 2 && (is_in_two_scripts || is_translated) && !is_foreign(*lines.back()))
    return {lines.back()};
  if (!std::ranges::all_of(lines, [&](const Phrase* line) { return is_foreign(*line); })) {
    std::erase_if(lines, [&](const Phrase* line) { return is_foreign(*line); });
  }
  return lines;
}

Letters without_field_number(Letters letters, std::string_view field, const Tie& tie) {
  const Phrase& first = *tie.lines.front();
  const bool hangs_out = field == "address" && tie.lines.size() > 1 &&
                         tie.lines.back()->left - first.left > 0.55F * first.cap() &&
                         tie.lines.back()->left - first.left < 1.6F * first.cap();
  if (letters.size() < 3 || !letters.front().is_digit() || !(hangs_out || is_name(field))) return letters;
  return letters.subspan(letters[1].sign == ' ' ? 2 : 1);
}

bool may_go_on(const Tie& tie, const Ties& ties) {
  constexpr float kWordGap = 1.2F;
  const Phrase* under = ties.in_column_of(*tie.lines.back(), 1, 2.1F);
  const Phrase* after = ties.right_of(*tie.lines.front(), kWordGap);
  return ties.first_free([&](const Phrase& other) {
    if (other.date || other.alphabetics() == 0 || suits("sex", other)) return false;
    return (&other == under && other.alphabetics() > 2 && ties.label_before(other) == nullptr) ||
           &other == after || ties.right_of(other, kWordGap) == tie.lines.front();
  }) != nullptr;
}

}  // namespace idlens::ocr
