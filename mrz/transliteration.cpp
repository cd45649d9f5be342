#include "mrz/transliteration.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include "mrz/layout.h"

namespace idlens::mrz {
namespace {

struct Letter {
  char32_t capital;
  std::string_view spellings;  ///< Separated by '|', the plainest first.
};

/// ICAO's recommendations and the national habits beside them. Any other letter just drops its marks.
// clang-format off
constexpr auto kLetters = std::to_array<Letter>({
    {U'Ä', "A|AE"}, {U'Å', "A|AA"}, {U'Æ', "AE"}, {U'Ç', "C|CH"}, {U'Ð', "D"}, {U'Đ', "D|DJ"},
    {U'Ə', "A|E"}, {U'Ğ', "G|GH"}, {U'Ħ', "H"}, {U'Ĳ', "IJ"}, {U'Ŀ', "L"}, {U'Ł', "L"}, {U'Ñ', "N|NXX"},
    {U'Ŋ', "N"}, {U'Ö', "O|OE"}, {U'Ő', "O|OE"}, {U'Ø', "O|OE"}, {U'Œ', "OE"}, {U'Ş', "S|SH"},
    {U'ß', "SS"}, {U'ẞ', "SS"}, {U'Ŧ', "T"}, {U'Þ', "TH"}, {U'Ü', "U|UE|UXX"}, {U'Ű', "U|UE"},

    {U'А', "A"}, {U'Б', "B"}, {U'В', "V"}, {U'Г', "G|H|GH"}, {U'Ґ', "G"}, {U'Ѓ', "G|GJ"}, {U'Д', "D"},
    {U'Ђ', "D|DJ"}, {U'Е', "E|YE|IE"}, {U'Ё', "E|IO|YO"}, {U'Є', "IE|YE"}, {U'Ж', "ZH|Z|J"}, {U'З', "Z"},
    {U'Ѕ', "DZ"}, {U'И', "I|Y"}, {U'І', "I"}, {U'Ї', "I|YI"}, {U'Й', "I|Y|J"}, {U'Ј', "J"}, {U'К', "K"},
    {U'Ќ', "K|KJ"}, {U'Л', "L"}, {U'Љ', "LJ"}, {U'М', "M"}, {U'Н', "N"}, {U'Њ', "NJ"}, {U'О', "O"},
    {U'П', "P"}, {U'Р', "R"}, {U'С', "S"}, {U'Т', "T"}, {U'Ћ', "C"}, {U'У', "U"}, {U'Ў', "U"},
    {U'Ф', "F"}, {U'Х', "KH|H"}, {U'Ц', "TS|C"}, {U'Ч', "CH|C"}, {U'Џ', "DZ|DJ"}, {U'Ш', "SH|S"},
    {U'Щ', "SHCH|SHT"}, {U'Ъ', "IE|A|"}, {U'Ы', "Y"}, {U'Ь', "|Y"}, {U'Э', "E"}, {U'Ю', "IU|YU"},
    {U'Я', "IA|YA|A"}, {U'Ѫ', "U"}, {U'Ѵ', "Y"}, {U'Ғ', "G|GJ|GH"}, {U'Һ', "C|H"},

    {U'Α', "A"}, {U'Β', "V"}, {U'Γ', "G|N"}, {U'Δ', "D"}, {U'Ε', "E"}, {U'Ζ', "Z"}, {U'Η', "I"},
    {U'Θ', "TH"}, {U'Ι', "I"}, {U'Κ', "K"}, {U'Λ', "L"}, {U'Μ', "M|B"}, {U'Ν', "N"}, {U'Ξ', "X"},
    {U'Ο', "O"}, {U'Π', "P|"}, {U'Ρ', "R"}, {U'Σ', "S"}, {U'Τ', "T"}, {U'Υ', "Y|U|V|F"}, {U'Φ', "F"},
    {U'Χ', "CH"}, {U'Ψ', "PS"}, {U'Ω', "O"},

    {U'ʼ', "'"}, {U'‘', "'"}, {U'’', "'"}, {U'´', "'"}, {U'`', "'"},
});
// clang-format on

/// Each of these ends a word. Other punctuation vanishes, though some issuers leave a gap for it.
constexpr std::string_view kWordBreaks = " -,";

std::string_view listed_spellings(utf8proc_int32_t capital) {
  const auto* const letter = std::ranges::find(kLetters, static_cast<char32_t>(capital), &Letter::capital);
  return letter == kLetters.end() ? std::string_view() : letter->spellings;
}

std::string spellings_of(utf8proc_int32_t character) {
  const utf8proc_int32_t capital = utf8proc_toupper(character);
  std::array<utf8proc_int32_t, 4> parts{capital};
  utf8proc_decompose_char(capital, parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
  for (const utf8proc_int32_t form : {capital, parts.front()}) {
    if (const std::string_view listed = listed_spellings(form); !listed.empty()) return std::string(listed);
  }
  if (parts.front() < 0x80) return {parts.front() == '|' ? '/' : static_cast<char>(parts.front())};
  const std::string_view category = utf8proc_category_string(capital);
  if (category == "Zs") return " ";
  if (category == "Pd") return "-";
  return category.starts_with('L') || category.starts_with('N') ? "?" : "";
}

/// The spellings of each character in turn. Text that is not UTF-8 is one unknown letter.
std::vector<std::string> spell(std::string_view text) {
  utf8proc_uint8_t* composed = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             std::ssize(text), &composed, UTF8PROC_COMPOSE);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(composed, &std::free);
  if (size < 0) return {"?"};
  std::vector<std::string> spelled;
  for (utf8proc_ssize_t at = 0; at < size;) {
    utf8proc_int32_t character = 0;
    at += utf8proc_iterate(composed + at, size - at, &character);
    spelled.push_back(spellings_of(character));
  }
  return spelled;
}

/// Follows every way of spelling a name at once, as the places in the zone's name that they have reached.
class Matcher {
 public:
  Matcher(std::string_view in_zone, bool may_be_truncated)
      : zone_(in_zone), may_be_truncated_(may_be_truncated), reached_(in_zone.size() + 1) {
    reached_.front() = true;
  }

  void take(std::string_view spellings) {
    std::vector<bool> next(reached_.size());
    for (std::size_t start = 0; start <= spellings.size();) {
      const std::size_t end = std::min(spellings.find('|', start), spellings.size());
      for (std::size_t at = 0; at < reached_.size(); ++at) {
        if (reached_[at]) advance(at, spellings.substr(start, end - start), next);
      }
      start = end + 1;
    }
    reached_ = std::move(next);
  }

  [[nodiscard]] bool is_at_end() const { return reached_.back(); }

 private:
  void advance(std::size_t at, std::string_view spelling, std::vector<bool>& next) const {
    const std::string_view rest_of_word = zone_.substr(at, zone_.find(' ', at) - at);
    const bool opens_word = at == 0 || zone_[at - 1] == ' ';
    if (spelling.empty()) {
      next[at] = true;
    } else if (is_letter(spelling.front()) || is_digit(spelling.front()) || spelling == "?") {
      if (rest_of_word.starts_with(spelling)) next[at + spelling.size()] = true;
      const bool word_is_cut = may_be_truncated_ && !zone_.empty() && is_letter(spelling.front()) &&
                               spelling.starts_with(rest_of_word);
      if (word_is_cut) next[at + rest_of_word.size()] = true;
    } else {
      if (opens_word || kWordBreaks.find(spelling) == std::string_view::npos) next[at] = true;
      if (rest_of_word.empty()) next[std::min(at + 1, zone_.size())] = true;
    }
  }

  std::string_view zone_;
  bool may_be_truncated_;
  std::vector<bool> reached_;
};

}  // namespace

std::string fold_to_ascii(std::string_view text) {
  std::string folded;
  for (const std::string& spellings : spell(text)) folded.append(spellings, 0, spellings.find('|'));
  return folded;
}

std::string bare_number(std::string_view text) {
  std::string bare = fold_to_ascii(text);
  std::erase_if(bare, [](char each) { return !is_letter(each) && !is_digit(each); });
  std::ranges::replace(bare, 'O', '0');
  std::ranges::replace(bare, 'I', '1');
  return bare;
}

bool is_latin(std::string_view text) {
  // In UTF-8, these bytes open the Greek and Cyrillic letters. Other scripts have no spelling.
  const auto opens_greek_or_cyrillic = [](unsigned char byte) { return byte >= 0xCE && byte <= 0xD4; };
  return std::ranges::none_of(text, opens_greek_or_cyrillic) &&
         fold_to_ascii(text).find('?') == std::string::npos;
}

bool name_matches(std::string_view printed, std::string_view in_zone, bool may_be_truncated) {
  Matcher matcher(in_zone, may_be_truncated);
  for (const std::string& spellings : spell(printed)) matcher.take(spellings);
  return matcher.is_at_end();
}

}  // namespace idlens::mrz
