#include "mrz/check_digit.h"

#include <array>

namespace idlens::mrz {
namespace {

/// The weights run on from one added text to the next, as a composite check needs.
class WeightedSum {
 public:
  void add(std::string_view text) {
    constexpr std::array kWeights{7, 3, 1};
    for (const char character : text) {
      sum_ += character_value(character) * kWeights[turn_];
      turn_ = turn_ == 2 ? 0 : turn_ + 1;
    }
  }

  [[nodiscard]] char digit() const { return static_cast<char>('0' + sum_ % 10); }

 private:
  int sum_ = 0;
  int turn_ = 0;
};

}  // namespace

char check_digit(std::string_view text) {
  WeightedSum sum;
  sum.add(text);
  return sum.digit();
}

Verdict verify(const CheckSpec& check, const Lines& lines) {
  const char printed = text_at(lines, check.digit).front();
  WeightedSum sum;
  bool unread = printed == kUnread;
  bool blank = check.filler_when_blank && printed == kFiller;
  for (const Span& span : check.covers) {
    const std::string_view text = text_at(lines, span);
    sum.add(text);
    unread = unread || text.find(kUnread) != std::string_view::npos;
    blank = blank && text.find_first_not_of("<?") == std::string_view::npos;
  }
  if (!blank && !is_digit(printed) && printed != kUnread) return Verdict::kBroken;
  if (unread) return Verdict::kUnknown;
  return blank || printed == sum.digit() ? Verdict::kHolds : Verdict::kBroken;
}

}  // namespace idlens::mrz
