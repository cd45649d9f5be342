#include "ocr/print/spelling.h"

#include <algorithm>

namespace idlens::ocr {
namespace {

constexpr char32_t kCedilla = 0x327;
constexpr char32_t kCommaBelow = 0x326;

bool has(Letters letters, char32_t sign) { return std::ranges::count(letters, sign, &Letter::sign) > 0; }

/// In many faces, zero is O and small L is capital I.
void settle_lookalikes(std::vector<Letter>& letters, bool is_code) {
  const auto smalls =
      std::ranges::count_if(letters, [](const Letter& l) { return l.is_small() && l.sign != 'l'; });
  const bool is_capitals = is_code || 5 * smalls < std::ranges::count_if(letters, &Letter::is_capital);
  const Letter space{' '};
  for (std::size_t at = 0; at < letters.size(); ++at) {
    Letter& letter = letters[at];
    const Letter& before = at > 0 ? letters[at - 1] : space;
    const Letter& after = at + 1 < letters.size() ? letters[at + 1] : space;
    const bool is_in_word =
        (before.is_alphabetic() || after.is_alphabetic()) && !before.is_digit() && !after.is_digit();
    if (letter.sign == '0' && !is_code && is_in_word) {
      letter.sign = 'o';
      letter.is_capital = !before.is_alphabetic();
    } else if (letter.sign == 'l' && !letter.is_capital && (is_capitals || (at == 0 && is_in_word))) {
      letter.sign = 'i';
      letter.is_capital = true;
    } else if (letter.sign == 'i' && letter.is_capital && letter.mark == 0 && before.is_alphabetic() &&
               after.is_small() && !is_capitals) {
      letter.sign = 'l';
      letter.is_capital = false;
    }
    letter.is_capital = letter.is_capital || is_capitals;
  }
}

void settle_national_letters(std::vector<Letter>& letters, std::string_view state) {
  const bool is_romanian = state == "ROU" || state == "MDA";
  const bool is_icelandic = state == "ISL" || state == "FRO" || has(letters, U'þ');
  for (Letter& letter : letters) {
    if (letter.mark == kCedilla && (letter.sign == 't' || (letter.sign == 's' && is_romanian)))
      letter.mark = kCommaBelow;
    if (letter.sign == U'đ' && is_icelandic) letter.sign = U'ð';
  }
}

}  // namespace

std::string spell_value(std::vector<Letter> letters, bool is_code, std::string_view state) {
  settle_lookalikes(letters, is_code);
  settle_national_letters(letters, state);
  // The closing half of a bracket round the whole value.
  if (!letters.empty() && letters.back().sign == ')' && !has(letters, '(')) letters.pop_back();
  return spell(letters);
}

}  // namespace idlens::ocr
