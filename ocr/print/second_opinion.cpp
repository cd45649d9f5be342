#include "ocr/print/second_opinion.h"

#include <algorithm>
#include <functional>
#include <opencv2/core/mat.hpp>

namespace idlens::ocr {
namespace {

constexpr float kDoubtLeftByAgreement = 0.12F;
constexpr float kDoubtLeftByNoAccent = 0.7F;
constexpr float kDoubtOfADispute = 0.3F;
constexpr float kDoubtOfAConcession = 0.06F;
/// The least that our network must have given another sign or accent, beside its own choice.
constexpr float kPossibleLetter = 0.03F;
constexpr float kPossibleMark = 0.01F;
/// Tesseract is much worse than we are at digits.
constexpr float kPossibleDigit = 0.2F;
constexpr float kConfident = 0.7F;

/// For each of our letters, the one of theirs in the same place, or null, by the fewest edits.
std::vector<const Letter*> align(std::span<Letter* const> ours, Letters theirs) {
  cv::Mat1i edits(std::ssize(ours) + 1, std::ssize(theirs) + 1);
  const auto by_pairing = [&](int i, int j) {
    return edits(i - 1, j - 1) + (ours[i - 1]->sign == theirs[j - 1].sign ? 0 : 1);
  };
  for (int i = 0; i < edits.rows; ++i) {
    for (int j = 0; j < edits.cols; ++j) {
      edits(i, j) =
          i == 0 || j == 0 ? i + j : std::min({by_pairing(i, j), edits(i - 1, j) + 1, edits(i, j - 1) + 1});
    }
  }
  std::vector<const Letter*> partners(ours.size());
  for (int i = edits.rows - 1, j = edits.cols - 1; i > 0 && j > 0;) {
    if (edits(i, j) == by_pairing(i, j)) {
      partners[--i] = &theirs[--j];
    } else {
      --(edits(i, j) == edits(i - 1, j) + 1 ? i : j);
    }
  }
  return partners;
}

/// Each returns whether the two agree in the end.
bool reconcile_sign(Letter& ours, const Letter& theirs, const Step& step) {
  const auto share = [&](const Letter& letter) { return step.signs[kSigns.find(letter.sign)]; };
  if (ours.sign == theirs.sign) {
    ours.doubt *= kDoubtLeftByAgreement;
    return true;
  }
  if (share(theirs) < share(ours) * (ours.is_digit() ? kPossibleDigit : kPossibleLetter)) return false;
  ours.sign = theirs.sign;
  ours.is_capital = theirs.is_capital;
  ours.doubt = kDoubtOfADispute;
  return true;
}

bool reconcile_mark(Letter& ours, const Letter& theirs, const Step& step) {
  const auto share = [&](const Letter& letter) {
    const std::size_t index = kMarks.find(letter.mark);
    return step.marks[index < kMarks.size() ? index : 0];
  };
  if (ours.mark == theirs.mark) {
    ours.mark_doubt *= ours.mark == 0 ? kDoubtLeftByNoAccent : kDoubtLeftByAgreement;
    return true;
  }
  // It often overlooks an accent, and seldom names the wrong one.
  const bool may_be_a_dot = ours.sign == 'i' && ours.is_small();
  const float least = theirs.mark == 0 && !may_be_a_dot ? 0.3F
                      : ours.mark == 0                  ? 4 * kPossibleMark
                                                        : kPossibleMark;
  if (share(theirs) < share(ours) * least) return false;
  ours.mark_doubt = ours.mark == 0 || share(theirs) < 0.1F ? kDoubtOfADispute : kDoubtOfAConcession;
  ours.mark = theirs.mark;
  return true;
}

}  // namespace

bool reconcile(std::vector<Letter>& ours, std::span<const Step> steps, const Opinion& theirs) {
  std::vector<Letter> their_letters = letters_of(theirs.text);
  std::erase_if(their_letters, std::not_fn(&Letter::is_alphanumeric));
  std::vector<Letter*> our_letters;
  for (Letter& letter : ours) {
    if (letter.is_alphanumeric()) our_letters.push_back(&letter);
  }
  const std::vector<const Letter*> partners = align(our_letters, their_letters);
  bool agree = std::ssize(their_letters) == std::ranges::count_if(partners, std::identity());
  for (std::size_t at = 0; at < partners.size(); ++at) {
    Letter& letter = *our_letters[at];
    const Step& step = steps[letter.step];
    if (partners[at] == nullptr && letter.doubt > kDoubtOfADispute && theirs.confidence > kConfident) {
      letter.sign = 0;
    } else if (partners[at] == nullptr || !reconcile_sign(letter, *partners[at], step) ||
               !reconcile_mark(letter, *partners[at], step)) {
      agree = false;
    }
  }
  std::erase_if(ours, [](const Letter& letter) { return letter.sign == 0; });
  for (Letter& letter : ours) letter.doubt *= agree && !letter.is_alphanumeric() ? kDoubtLeftByAgreement : 1;
  if (!agree && theirs.confidence > kConfident && !ours.empty()) ours.front().doubt += kDoubtOfADispute;
  return agree;
}

}  // namespace idlens::ocr
