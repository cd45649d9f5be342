// Letters of print as the network tells them: a sign, an accent and a case, each on its own.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace idlens::ocr {

/// The network's classes, as models/print_samples.py has them. The first of each is "none".
inline constexpr std::u32string_view kSigns = U"_ abcdefghijklmnopqrstuvwxyz0123456789.,-/():'\"&°æøœßþđłə?";
inline constexpr std::u32string_view kMarks =
    U"_\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328";
inline constexpr char32_t kForeignSign = U'?';

constexpr bool is_digit_sign(char32_t sign) { return sign >= '0' && sign <= '9'; }
constexpr bool is_alphabetic_sign(char32_t sign) {
  return (sign >= 'a' && sign <= 'z') || sign > U'°' || sign == kForeignSign;
}

/// Probabilities at one place along a line. Steps are an eighth of a capital's height apart.
struct Step {
  std::array<float, kSigns.size()> signs;
  std::array<float, kMarks.size()> marks;
  float is_capital;
};

struct Letter {
  char32_t sign = 0;  ///< One of kSigns.
  char32_t mark = 0;  ///< A combining accent, or zero.
  bool is_capital = false;
  int step = 0;
  float x = 0;      ///< In flat pixels along the line, from its start.
  float doubt = 0;  ///< Estimated probability that the sign is wrong, or that one after it was missed.
  float mark_doubt = 0;

  [[nodiscard]] bool is_digit() const { return is_digit_sign(sign); }
  [[nodiscard]] bool is_alphabetic() const { return is_alphabetic_sign(sign); }
  [[nodiscard]] bool is_alphanumeric() const { return is_alphabetic() || is_digit(); }
  /// Whether no Cyrillic or Greek capital looks like it.
  [[nodiscard]] bool is_only_latin() const {
    return std::u32string_view(U"dfgjlqrsuvw").find(sign) != std::u32string_view::npos;
  }
  [[nodiscard]] bool is_small() const { return is_alphabetic() && !is_capital; }
};

using Letters = std::span<const Letter>;

/// Composed UTF-8.
std::string spell(Letters letters);
/// The reverse, for another reader's text. Signs that we lack are left out.
std::vector<Letter> letters_of(std::string_view utf8);
/// One lower-case ASCII byte for each letter, with no accents, to search in. The other signs become '?'.
std::string skeleton(Letters letters);
float doubt_of(Letters letters);
/// All the letters, or the Latin side of a slash as in "ТКАЧЕНКО/TKACHENKO". Empty for another script.
Letters latin_part(Letters letters);
/// What follows the last slash: a name has none, except between two scripts.
Letters after_slash(Letters letters);

}  // namespace idlens::ocr
