#include "mrz/printed_dates.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <span>

#include "mrz/layout.h"

namespace idlens::mrz {
namespace {

using namespace std::chrono;

constexpr std::array<std::string_view, 12> kEnglishMonths = {"jan", "feb", "mar", "apr", "may", "jun",
                                                             "jul", "aug", "sep", "oct", "nov", "dec"};
/// Beginnings that mean one month in every language that uses them.
constexpr std::array<std::string_view, 12> kOtherMonths = {
    "ene gen ian sty oca", "fev lut sub",          "maa mrt maer mrz", "avr abr kwi nis",
    "mai maj mag mei",     "juin giu iun cze haz", "juil lug iul tem", "aou ago sie agu",
    "set wrz eyl",         "okt ott out paz eki",  "noi kas",          "dic dez des gru ara"};

/// A run of digits or of letters, and the punctuation before it.
struct Token {
  std::string_view text;
  std::string_view gap;
  std::size_t begin;

  [[nodiscard]] bool is_number() const { return is_digit(text.front()); }
  [[nodiscard]] bool has_digits(std::size_t fewest, std::size_t most) const {
    return is_number() && text.size() >= fewest && text.size() <= most;
  }
  /// As a number, 0031 would pass for a year with no century.
  [[nodiscard]] bool is_full_year() const { return has_digits(4, 4) && text.front() != '0'; }
  [[nodiscard]] bool is_year() const { return has_digits(2, 2) || is_full_year(); }
  [[nodiscard]] int number() const { return std::stoi(std::string(text)); }
  [[nodiscard]] std::size_t end() const { return begin + text.size(); }
};

bool is_in_word(char character) { return (character >= 'a' && character <= 'z') || character == '?'; }

std::vector<Token> tokenise(std::string_view text) {
  std::vector<Token> tokens;
  std::size_t gap = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (!is_digit(text[at]) && !is_in_word(text[at])) {
      ++at;
      continue;
    }
    const auto* end = std::find_if_not(text.begin() + at, text.end(),
                                       is_digit(text[at]) ? +[](char c) { return is_digit(c); } : is_in_word);
    tokens.push_back({{text.begin() + at, end}, text.substr(gap, at - gap), at});
    gap = at = tokens.back().end();
  }
  return tokens;
}

/// A letter O that was read as a zero, or the reverse, in a place where only one can stand.
std::string mend_round_signs(std::string_view text) {
  std::string mended(text);
  for (const auto& [wrong, right] : {std::pair{"0ct", "oct"}, {"0kt", "okt"}, {"n0v", "nov"}}) {
    for (std::size_t at = mended.find(wrong); at != std::string::npos; at = mended.find(wrong, at))
      mended.replace(at, 3, right);
  }
  for (std::size_t at = 0; at < mended.size(); ++at) {
    const char before = at > 0 ? mended[at - 1] : ' ';
    const char after = at + 1 < mended.size() ? mended[at + 1] : ' ';
    if (mended[at] == 'o' && !is_in_word(before) && !is_in_word(after) &&
        (is_digit(before) || is_digit(after)))
      mended[at] = '0';
  }
  return mended;
}

int english_month(std::string_view word) {
  const auto* found = std::ranges::find(kEnglishMonths, word.substr(0, 3));
  return found == kEnglishMonths.end() ? 0 : static_cast<int>(found - kEnglishMonths.begin()) + 1;
}

int other_month(std::string_view word) {
  for (int index = 0; index < std::ssize(kOtherMonths); ++index) {
    for (std::string_view rest = kOtherMonths[index]; !rest.empty();) {
      const std::string_view beginning = rest.substr(0, rest.find(' '));
      if (word.starts_with(beginning)) return index + 1;
      rest.remove_prefix(std::min(rest.size(), beginning.size() + 1));
    }
  }
  return 0;
}

/// Zero when no word is a month, or two name different ones.
int month_of(std::span<const Token> words) {
  for (const auto lookup : {english_month, other_month}) {
    int found = 0;
    for (const Token& word : words) {
      // The slash between two languages is easily read as a letter.
      const std::string_view second = word.text.size() > 6 ? word.text.substr(word.text.size() - 3) : "";
      const int named = lookup(word.text) != 0 ? lookup(word.text) : lookup(second);
      if (named != 0 && found != 0 && named != found) return 0;
      found = std::max(found, named);
    }
    if (found != 0) return found;
  }
  return 0;
}

bool is_in_calendar(const PrintedDate& date) {
  const bool has_century = date.year >= 100;
  return (!has_century || (date.year >= 1900 && date.year < 2100)) &&
         (year(has_century ? date.year : 2000 + date.year) / date.month / date.day).ok();
}

bool is_separator(std::string_view gap) {
  return !gap.empty() && gap.size() <= 3 && gap.find_first_not_of(" .,/-:") == std::string_view::npos;
}

PrintedDate from_digits(PrintedDate date, std::string_view gap) {
  if (date.month > 12 && gap.find('.') == std::string_view::npos) {
    std::swap(date.day, date.month);
    date.order = DateOrder::kMonthFirst;
  } else if (date.day > 12 || gap.find_first_of("/-") == std::string_view::npos) {
    date.order = DateOrder::kDayFirst;
  } else {
    date.is_ambiguous = date.day != date.month;
  }
  return date;
}

std::optional<PrintedDate> numeric_date(std::span<const Token> t) {
  if (t.size() < 2 || !t[0].is_number() || !t[1].is_number() || !is_separator(t[1].gap)) return std::nullopt;
  if (t.size() > 2 && t[2].is_number() && is_separator(t[2].gap) && t[1].has_digits(1, 2)) {
    if (t[0].is_full_year() && t[2].has_digits(2, 2))
      return PrintedDate{t[0].begin, t[2].end(), t[0].number(), t[1].number(), t[2].number()};
    // With no century, only a regular spelling tells a date from any three numbers.
    const bool is_regular = t[0].has_digits(2, 2) && t[1].has_digits(2, 2) && t[1].gap == t[2].gap;
    if (t[0].has_digits(1, 2) && (t[2].is_full_year() || (t[2].has_digits(2, 2) && is_regular))) {
      return from_digits({t[0].begin, t[2].end(), t[2].number(), t[1].number(), t[0].number()}, t[2].gap);
    }
  }
  // One separator was too faint to read.
  if (t[0].text.size() + t[1].text.size() != 8 || (t[0].text.size() != 2 && t[0].text.size() != 4))
    return std::nullopt;
  const int digits = std::stoi(std::string(t[0].text).append(t[1].text));
  if (digits % 10'000 < 1900) return std::nullopt;
  return from_digits({t[0].begin, t[1].end(), digits % 10'000, digits / 10'000 % 100, digits / 1'000'000},
                     t[1].gap);
}

std::optional<PrintedDate> date_with_month_name(std::span<const Token> t) {
  constexpr std::size_t kMostWords = 4;
  if (t.size() < 3) return std::nullopt;
  if (!t[0].is_number() && t[1].has_digits(1, 2) && t[2].is_full_year()) {
    return PrintedDate{t[0].begin, t[2].end(), t[2].number(), english_month(t[0].text), t[1].number()};
  }
  const bool is_year_first = t[0].is_full_year();
  if (!t[0].has_digits(1, 2) && !is_year_first) return std::nullopt;
  // The month's number may come before its name, as in China and Korea, but not a whole other date.
  for (std::size_t last = 2;
       last < std::min(t.size(), kMostWords + 2) && !(t[1].is_number() && t[2].is_number()); ++last) {
    // A second language follows a slash, or is abbreviated. "12 Main Street 14" is no date.
    if (t[last].text.size() > 4 && t[last].gap.find('/') == std::string_view::npos) break;
    if (!t[last].is_number()) continue;
    const int month = month_of(t.subspan(1, last - 1));
    if (month == 0) continue;
    if (is_year_first && t[last].has_digits(1, 2))
      return PrintedDate{t[0].begin, t[last].end(), t[0].number(), month, t[last].number()};
    if (!is_year_first && t[last].is_year())
      return PrintedDate{t[0].begin, t[last].end(), t[last].number(), month, t[0].number()};
  }
  return std::nullopt;
}

}  // namespace

std::string PrintedDate::iso(DateOrder assumed, DateRole role, year_month_day today) const {
  const bool swaps = is_ambiguous && assumed == DateOrder::kMonthFirst;
  std::array<char, 40> text{};
  std::snprintf(text.data(), text.size(), year < 100 ? "%02d%02d%02d" : "%04d-%02d-%02d", year,
                swaps ? day : month, swaps ? month : day);
  return year < 100 ? read_zone_date(text.data(), role, today).iso.value_or("") : text.data();
}

std::vector<PrintedDate> find_dates(std::string_view text) {
  const std::string mended = mend_round_signs(text);
  const std::vector<Token> tokens = tokenise(mended);
  std::vector<PrintedDate> dates;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!dates.empty() && tokens[at].begin < dates.back().end) continue;
    const std::span<const Token> rest = std::span(tokens).subspan(at);
    for (const auto& date : {numeric_date(rest), date_with_month_name(rest)}) {
      if (!date || !is_in_calendar(*date)) continue;
      dates.push_back(*date);
      break;
    }
  }
  return dates;
}

}  // namespace idlens::mrz
