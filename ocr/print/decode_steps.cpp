#include "ocr/print/decode_steps.h"

#include <algorithm>
#include <tuple>

#include "ocr/quantile.h"

namespace idlens::ocr {
namespace {

constexpr std::size_t kNone = 0;
constexpr std::size_t kSpace = 1;
constexpr std::size_t kForeign = kSigns.size() - 1;
/// Blur spreads a letter thinly over several steps, so it need not be likelier than no letter.
constexpr float kMostAbsence = 0.6F;

/// How likely each kind of sign is in some place, beside the others.
struct Prior {
  float letter = 1;
  float digit = 1;
  float foreign = 1;

  [[nodiscard]] float of(char32_t sign) const {
    return sign == kForeignSign       ? foreign
           : is_digit_sign(sign)      ? digit
           : is_alphabetic_sign(sign) ? letter
                                      : 1;
  }
};

/// The likeliest sign, and its share of them all. That a letter lies a step aside is no doubt about which it
/// is.
std::pair<std::size_t, float> choose(const Step& step, const Prior& prior) {
  std::size_t best = kSpace;
  float best_weight = 0;
  float total = 1e-9F;
  for (std::size_t sign = kSpace; sign < kSigns.size(); ++sign) {
    const float weight = step.signs[sign] * prior.of(kSigns[sign]);
    total += weight;
    if (weight > best_weight) std::tie(best, best_weight) = std::pair(sign, weight);
  }
  return {best, best_weight / total};
}

/// Each run of steps that one sign leads is a letter. Its doubt so far is whether it is there at all.
std::vector<Letter> find_peaks(std::span<const Step> steps) {
  const auto absence = [&](int at) {
    return steps[std::clamp<int>(at, 0, std::ssize(steps) - 1)].signs[kNone];
  };
  std::vector<Letter> letters;
  std::size_t previous = kNone;
  for (int at = 0; at < std::ssize(steps); ++at) {
    const std::size_t sign = absence(at) > kMostAbsence ? kNone : choose(steps[at], {.foreign = 0.3F}).first;
    if (sign == kNone) {
      const bool may_be_missed = absence(at) < absence(at - 1) && absence(at) <= absence(at + 1);
      if (may_be_missed && !letters.empty())
        letters.back().doubt += 1 - absence(at) - steps[at].signs[kSpace];
    } else if (sign != previous) {
      letters.push_back({.sign = kSigns[sign], .step = at});
    } else if (steps[at].signs[sign] > steps[letters.back().step].signs[sign]) {
      letters.back().step = at;
    }
    previous = sign;
  }
  return letters;
}

/// Beside a usual capital.
float width_of(const Letter& letter, const Step& step) {
  if (std::u32string_view(U" i.,:'/()-").find(letter.sign) != std::u32string_view::npos) return 0.42F;
  if (letter.is_digit() || (step.is_capital > 0.5F && letter.sign != 'j')) return 0.9F;
  return std::u32string_view(U"fjlrt").find(letter.sign) != std::u32string_view::npos ? 0.45F : 0.8F;
}

/// Two signs with no room for both are two opinions of one letter.
void merge_crowded(std::vector<Letter>& letters, std::span<const Step> steps) {
  const auto spacing = [&](const Letter& a, const Letter& b) {
    return 2 * (b.step - a.step) / (width_of(a, steps[a.step]) + width_of(b, steps[b.step]));
  };
  const auto strength = [&](const Letter& letter) {
    return steps[letter.step].signs[kSigns.find(letter.sign)] * (letter.sign == kForeignSign ? 0.5F : 1);
  };
  std::vector<float> spacings{7};
  for (std::size_t at = 1; at < letters.size(); ++at)
    spacings.push_back(spacing(letters[at - 1], letters[at]));
  const float usual = std::min(10.F, median(spacings));
  for (std::size_t at = 1; at < letters.size();) {
    const std::size_t weaker = strength(letters[at]) < strength(letters[at - 1]) ? at : at - 1;
    const float least = strength(letters[weaker]) < 0.6F   ? 0.66F
                        : strength(letters[weaker]) < 0.9F ? 0.5F
                                                           : 0.3F;
    const bool are_spaces = letters[at].sign == ' ' && letters[at - 1].sign == ' ';
    if (!are_spaces && spacing(letters[at - 1], letters[at]) >= least * usual) {
      ++at;
      continue;
    }
    const bool is_same = letters[at].sign == letters[at - 1].sign;
    letters[2 * at - 1 - weaker].doubt +=
        letters[weaker].doubt + (is_same ? 0 : strength(letters[weaker]) / 3);
    letters.erase(letters.begin() + weaker);
    at = std::max<std::size_t>(1, weaker);
  }
}

/// Words keep to one script, and letters and digits come in runs.
Prior prior_from_word(Letters word, std::size_t at, std::span<const Step> steps) {
  float latin = 0;
  float foreign = 0;
  Prior prior;
  for (std::size_t other = 0; other < word.size(); ++other) {
    if (other == at) continue;
    const Step& step = steps[word[other].step];
    foreign += step.signs[kForeign];
    if (word[other].is_only_latin()) latin += step.signs[kSigns.find(word[other].sign)];
    if (other + 1 == at || other == at + 1) {
      // Zero and O tell nothing about each other.
      const float pull = word[other].sign == 'o' || word[other].sign == '0' ? 2 : 5;
      if (word[other].is_digit()) prior.digit *= pull;
      if (word[other].is_alphabetic()) prior.letter *= pull;
    }
  }
  prior.foreign = prior.letter * (foreign > latin + 0.5F ? 2 : latin > foreign ? 0.01F : 0.1F);
  return prior;
}

void settle(Letter& letter, const Step& step, const Prior& prior) {
  const auto [sign, share] = choose(step, prior);
  letter.sign = kSigns[sign];
  letter.doubt += 1 - share + std::max(0.F, step.signs[kNone] - 0.25F);
  if (!letter.is_alphabetic()) return;
  const auto* mark = std::ranges::max_element(step.marks);
  letter.mark = mark == step.marks.begin() ? 0 : kMarks[mark - step.marks.begin()];
  letter.mark_doubt = 1 - *mark;
  letter.is_capital = step.is_capital > 0.5F;
}

}  // namespace

std::vector<Letter> decode_steps(std::span<const Step> steps) {
  std::vector<Letter> letters = find_peaks(steps);
  merge_crowded(letters, steps);
  for (auto begin = letters.begin(); begin != letters.end();) {
    const auto ends_word = [](const Letter& letter) { return letter.sign == ' ' || letter.sign == '/'; };
    const std::span word(begin,
                         ends_word(*begin) ? begin + 1 : std::find_if(begin, letters.end(), ends_word));
    for (std::size_t at = 0; at < word.size(); ++at)
      settle(word[at], steps[word[at].step], prior_from_word(word, at, steps));
    begin += std::ssize(word);
  }
  return letters;
}

}  // namespace idlens::ocr
