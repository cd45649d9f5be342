#include "ocr/print/letters.h"

#include <utf8proc.h>

#include <algorithm>
#include <vector>

namespace idlens::ocr {

std::string spell(Letters letters) {
  std::vector<utf8proc_int32_t> points;
  for (const Letter& letter : letters) {
    const auto sign = static_cast<utf8proc_int32_t>(letter.sign);
    points.push_back(letter.is_capital && letter.sign != U'ß' ? utf8proc_toupper(sign) : sign);
    if (letter.mark != 0) points.push_back(static_cast<utf8proc_int32_t>(letter.mark));
  }
  // Composing leaves a mark that no language puts on its letter standing alone.
  points.resize(utf8proc_normalize_utf32(points.data(), std::ssize(points), UTF8PROC_COMPOSE));
  std::erase_if(points,
                [](utf8proc_int32_t point) { return utf8proc_category(point) == UTF8PROC_CATEGORY_MN; });
  const auto count = std::ssize(points);
  points.push_back(0);
  const auto bytes = utf8proc_reencode(points.data(), count, {});
  return {reinterpret_cast<const char*>(points.data()), static_cast<std::size_t>(bytes)};
}

std::vector<Letter> letters_of(std::string_view utf8) {
  std::vector<utf8proc_int32_t> points(2 * utf8.size());
  const auto count =
      utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(utf8.data()), std::ssize(utf8),
                         points.data(), std::ssize(points), UTF8PROC_DECOMPOSE);
  points.resize(std::clamp<std::ptrdiff_t>(count, 0, std::ssize(points)));
  std::vector<Letter> letters;
  for (const utf8proc_int32_t point : points) {
    // The network has one class for each of these pairs.
    constexpr std::u32string_view kTwins = U"ðđıi\u0326\u0327";
    auto sign = static_cast<char32_t>(utf8proc_tolower(point));
    if (const std::size_t twin = kTwins.find(sign); twin < kTwins.size()) sign = kTwins[twin | 1];
    if (kMarks.find(sign, 1) != std::u32string_view::npos && !letters.empty()) letters.back().mark = sign;
    if (kSigns.find(sign, 1) < kSigns.size() - 1)
      letters.push_back({.sign = sign, .is_capital = utf8proc_tolower(point) != point});
  }
  return letters;
}

std::string skeleton(Letters letters) {
  std::string text;
  for (const Letter& letter : letters)
    text += static_cast<char>(letter.sign < 128 ? letter.sign : kForeignSign);
  return text;
}

Letters latin_part(Letters letters) {
  const auto last_foreign =
      std::find_if(letters.rbegin(), letters.rend(), [](const Letter& l) { return l.sign == kForeignSign; });
  if (last_foreign == letters.rend()) return letters;
  const auto slash = std::ranges::find(last_foreign.base(), letters.end(), U'/', &Letter::sign);
  return {std::ranges::find_if(slash, letters.end(), &Letter::is_alphabetic), letters.end()};
}

Letters after_slash(Letters letters) {
  const auto slash =
      std::find_if(letters.rbegin(), letters.rend(), [](const Letter& letter) { return letter.sign == '/'; });
  return {std::ranges::find_if(slash.base(), letters.end(),
                               [](const Letter& letter) { return letter.sign != ' '; }),
          letters.end()};
}

float doubt_of(Letters letters) {
  float doubt = 0;
  for (const Letter& letter : letters)
    doubt += letter.mark_doubt + letter.doubt * (letter.is_alphanumeric() ? 1 : 0.5F);
  return doubt;
}

}  // namespace idlens::ocr
