#include "ocr/print/card_labels.h"

#include <algorithm>
#include <array>

#include "mrz/printed_dates.h"

namespace idlens::ocr {
namespace {

struct Abbreviation {
  std::string_view printed;
  std::string_view meaning;
};

constexpr Abbreviation kAbbreviations[] = {{"dob", "birth_date"},
                                           {"d.o.b", "birth_date"},
                                           {"exp", "expiry_date"},
                                           {"expires", "expiry_date"},
                                           {"expiry", "expiry_date"},
                                           {"iss", "issue_date"},
                                           {"issued", "issue_date"},
                                           {"dl", "document_number"},
                                           {"dln", "document_number"},
                                           {"dl no", "document_number"},
                                           {"id", "document_number"},
                                           {"idn", "document_number"},
                                           {"lic", "document_number"},
                                           {"lic no", "document_number"},
                                           {"number", "document_number"},
                                           {"no", "document_number"},
                                           {"ln", "surname"},
                                           {"fn", "given_names"},
                                           {"sex", "sex"},
                                           {"class", "unread"},
                                           {"end", "unread"},
                                           {"rest", "unread"},
                                           {"restr", "unread"},
                                           {"rstr", "unread"},
                                           {"hgt", "unread"},
                                           {"wgt", "unread"},
                                           {"eyes", "unread"},
                                           {"hair", "unread"},
                                           {"dd", "unread"},
                                           {"dups", "unread"},
                                           {"rev", "unread"}};
constexpr std::array<std::string_view, 18> kNumbers = {"1", "2", "3", "4a", "4b", "4c", "4d", "5",  "6",
                                                       "7", "8", "9", "9a", "12", "15", "16", "17", "18"};

bool ends_word(std::string_view text, std::size_t at) {
  return at == text.size() || std::string_view(" .:)").find(text[at]) != std::string_view::npos;
}

/// The length and meaning of the abbreviation that the text starts with.
Abbreviation leading_abbreviation(std::string_view text) {
  Abbreviation longest;
  for (const Abbreviation& known : kAbbreviations) {
    const std::size_t size = known.printed.size();
    if (!text.starts_with(known.printed) || size <= longest.printed.size()) continue;
    if (ends_word(text, size) || (size > 2 && text[size] >= '0' && text[size] <= '9')) longest = known;
  }
  return longest;
}

/// A number is a field's when an abbreviation or a full stop follows it, unless it is the day of a date.
Abbreviation leading_label(std::string_view text, bool starts_column, bool is_numbered) {
  for (const std::string_view number : kNumbers) {
    if (!text.starts_with(number)) continue;
    const std::size_t after = std::min(text.find_first_not_of(" .", number.size()), text.size());
    if (const Abbreviation word = leading_abbreviation(text.substr(after)); !word.meaning.empty()) {
      return {text.substr(0, after + word.printed.size()), word.meaning};
    }
    const bool has_letter = number.back() > '9';
    const bool has_stop = text.substr(number.size()).starts_with('.');
    if (!is_numbered || (!has_letter && !(starts_column && (has_stop || after == text.size())))) continue;
    const auto dates = mrz::find_dates(text);
    const bool is_day =
        !dates.empty() && dates.front().begin == 0 && mrz::find_dates(text.substr(after)).empty();
    if ((has_letter || ends_word(text, number.size())) && !is_day) return {text.substr(0, after), number};
  }
  const Abbreviation word = leading_abbreviation(text);
  return starts_column || word.printed.size() > 2 ? word : Abbreviation{};
}

}  // namespace

std::vector<CardPart> split_card_line(Letters letters, float cap, bool is_numbered) {
  constexpr float kWideGap = 1.9F;
  const std::string text = skeleton(letters);
  std::vector<CardPart> parts;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (at > begin && text[at - 1] != ' ') continue;
    const bool starts_column = at < 2 || letters[at].x - letters[at - 2].x > kWideGap * cap;
    // In the middle of a value, "END" and "4A" are words of an address.
    if (!starts_column && parts.empty() && mrz::find_dates(text.substr(0, at)).empty()) continue;
    const Abbreviation label = leading_label(std::string_view(text).substr(at), starts_column, is_numbered);
    if (label.meaning.empty()) continue;
    parts.push_back({letters.subspan(begin, at - begin)});
    parts.push_back({letters.subspan(at, label.printed.size()), label.meaning});
    begin = at + label.printed.size();
    at = begin - 1;
  }
  parts.push_back({letters.subspan(begin)});
  return parts;
}

}  // namespace idlens::ocr
