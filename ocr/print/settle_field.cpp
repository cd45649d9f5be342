#include "ocr/print/settle_field.h"

#include <algorithm>

#include "mrz/transliteration.h"
#include "ocr/print/second_opinion.h"
#include "ocr/print/spelling.h"
#include "ocr/print/value_extent.h"

namespace idlens::ocr {
namespace {

constexpr float kMostDoubtForHigh = 0.13F;
constexpr float kMostDoubtForMedium = 1;
/// Tesseract is much slower than our network, and is wrong more often than so sure a reading.
constexpr float kDoubtWorthAsking = 0.015F;
constexpr float kDoubtOfASlip = 0.01F;

Line line_of(const Phrase& phrase, Letters letters) {
  const Line& whole = phrase.line->line;
  const cv::Point2f direction = whole.direction();
  return {whole.start + direction * (letters.front().x - whole.cap / 2),
          whole.start + direction * (letters.back().x + whole.cap / 2), whole.cap};
}

std::optional<Side> side_cutting(const Line& line, const PrintSource& source) {
  // The next letter, had there been one, would be out of the picture.
  const cv::Point2f beyond = line.direction() * (0.25F * line.cap);
  const cv::Rect2f image({}, cv::Size2f(source.pyramid.size()));
  if (!image.contains(source.frame.image_point(line.start - beyond))) return Side::kLeft;
  if (!image.contains(source.frame.image_point(line.end + beyond))) return Side::kRight;
  return std::nullopt;
}

/// The lengths of what is left of each text without the beginning and the end that the two share.
std::pair<std::ptrdiff_t, std::ptrdiff_t> letters_between_differences(std::string_view a,
                                                                      std::string_view b) {
  const auto head = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto tail =
      std::mismatch(a.rbegin(), a.rend() - head, b.rbegin(), b.rend() - head).first - a.rbegin();
  return {std::ssize(a) - head - tail, std::ssize(b) - head - tail};
}

/// In many faces O and zero are one shape, and only the zone's check digit tells them apart.
void take_round_signs_from(std::string_view in_zone, std::vector<Letter>& letters) {
  const auto is_round = [](char32_t sign) { return sign == '0' || sign == 'o' || sign == 'O'; };
  std::string_view::iterator theirs = in_zone.begin();
  for (Letter& letter : letters) {
    if (!is_round(letter.sign)) continue;
    theirs = std::find_if(theirs, in_zone.end(), is_round);
    if (theirs != in_zone.end()) letter.sign = *theirs++ == '0' ? '0' : 'o';
  }
}

class Settler {
 public:
  Settler(std::string_view name, const Ties& ties, const PrintSource& source)
      : name_(name), ties_(ties), tie_(ties.fields.at(name)), source_(source) {}

  std::optional<SettledField> settle() && {
    for (const Phrase* phrase : international_lines(tie_.lines, ties_.page)) {
      if (!add_line(*phrase)) return std::nullopt;
    }
    const Phrase& first = *tie_.lines.front();
    if (first.date) take_date(*first.date);
    if (name_ == "sex") value_ = static_cast<char>(first.text.back() - 'a' + 'A');
    if (tie_.grounds == Grounds::kZone && is_name(name_) && !is_spelled_as_in_zone()) is_sure_ = false;
    const bool is_wording = !first.date && !is_code(name_) && name_ != "sex";
    if (tie_.grounds == Grounds::kPosition ||
        (is_wording && tie_.grounds != Grounds::kZone && may_go_on(tie_, ties_)))
      is_sure_ = false;

    const Confidence confidence = doubt_ > kMostDoubtForMedium || cut_side_ ? Confidence::kLow
                                  : doubt_ > kMostDoubtForHigh || !is_sure_ ? Confidence::kMedium
                                                                            : Confidence::kHigh;
    return SettledField{{name_, value_, confidence, source_.frame.quad(box_)}, cut_side_};
  }

 private:
  /// Tesseract may have changed more than an accent, and wide lettering may have been read as two words.
  [[nodiscard]] bool is_spelled_as_in_zone() const {
    const std::string in_zone = source_.zone->value(name_).value_or("");
    const bool may_be_truncated = source_.zone->name_may_be_truncated;
    return mrz::name_matches(value_, in_zone, may_be_truncated) &&
           (may_be_truncated || std::ranges::count(value_, ' ') <= std::ranges::count(in_zone, ' '));
  }

  [[nodiscard]] bool contradicts_zone() const {
    return tie_.grounds != Grounds::kZone && source_.zone != nullptr && source_.zone->value(name_) &&
           name_ != "sex" && name_ != "nationality";
  }

  /// A value so like the zone's is more often misread under a stamp, or transliterated in a way that we do
  /// not know, than altered.
  [[nodiscard]] bool may_be_a_slip(Letters letters) const {
    const auto is_shaky = [](const Letter& letter) {
      return letter.doubt > kDoubtOfASlip && letter.sign != ' ';
    };
    const std::string in_zone = source_.zone->value(name_).value_or("");
    const std::string printed = mrz::fold_to_ascii(spell(letters));
    if (name_.ends_with("_date")) return std::ranges::any_of(letters, is_shaky);
    if (is_code(name_)) {
      std::string digits = printed;
      std::erase_if(digits, [](char sign) { return !mrz::is_digit(sign); });
      return digits == in_zone || std::ranges::any_of(letters, is_shaky);
    }
    const auto accents = std::ranges::count_if(
        letters, [](const Letter& letter) { return letter.mark != 0 || letter.sign > 'z'; });
    const auto [of_print, of_zone] = letters_between_differences(printed, in_zone);
    // An accented letter, which the zone spells as two, may have been read as some other letter.
    return std::max(of_print, of_zone) <= 1 + 3 * accents || (of_print == 1 && of_zone == 2);
  }

  [[nodiscard]] bool wants_second_opinion(Letters letters) const {
    if (name_ == "sex" || name_ == "nationality") return false;
    if (tie_.grounds == Grounds::kZone) {
      // The zone vouches for all but the accents.
      return is_name(name_) && std::ranges::any_of(letters, [](const Letter& l) {
               return l.mark != 0 || l.mark_doubt > 0.03F;
             });
    }
    // An italic I looks like a slash.
    if (!name_.ends_with("_date") && std::ranges::count(letters, U'/', &Letter::sign) > 0) return true;
    return contradicts_zone() || doubt_of(letters) > kDoubtWorthAsking || is_name(name_);
  }

  bool add_line(const Phrase& phrase) {
    Letters part = phrase.date || name_ == "sex"
                       ? phrase.letters
                       : latin_part(is_name(name_) ? after_slash(phrase.letters) : phrase.letters);
    if (part.empty()) return false;
    // Of "М. КИЇВ/UKR" only the country is left.
    if (part.size() <= 3 && part.size() < phrase.letters.size() && !is_name(name_))
      doubt_ += 2 * kMostDoubtForMedium;
    if (value_.empty()) part = without_field_number(part, name_, tie_);
    const Line line = line_of(phrase, part);
    const cv::Point2f half(0, 0.7F * line.cap + std::abs(line.end.y - line.start.y) / 2);
    const float y = (line.start.y + line.end.y) / 2;
    box_ |= cv::Rect2f(cv::Point2f(line.start.x, y) - half, cv::Point2f(line.end.x, y) + half);
    if (!cut_side_ && tie_.grounds == Grounds::kLabel && !phrase.date)
      cut_side_ = side_cutting(line, source_);

    std::vector<Letter> letters(part.begin(), part.end());
    if (wants_second_opinion(part)) {
      const Opinion opinion =
          read_with_tesseract(cut_line(source_.pyramid, source_.frame, line, {24, 24}, {0.2F, 0.9F}));
      const bool agree = reconcile(letters, phrase.line->steps, opinion);
      // Only two sure readers together may say that the print and the zone differ, or put an accent on a
      // name.
      if (contradicts_zone() && (!agree || doubt_of(part) > kMostDoubtForHigh || may_be_a_slip(part)))
        is_sure_ = false;
      if (is_name(name_) && !agree && std::ranges::any_of(letters, &Letter::mark)) is_sure_ = false;
      if (phrase.date && skeleton(letters) != phrase.text) is_sure_ = false;
    }
    if (tie_.grounds == Grounds::kZone && is_code(name_))
      take_round_signs_from(source_.zone->value(name_).value_or(""), letters);
    for (Letter& letter : letters)
      letter.doubt *= tie_.grounds == Grounds::kZone && letter.sign != 'o' && letter.sign != '0' ? 0 : 1;
    doubt_ += doubt_of(letters);
    if (!value_.empty()) value_ += name_ == "address" && !value_.ends_with(',') ? ", " : " ";
    value_ += spell_value(std::move(letters), is_code(name_),
                          source_.zone != nullptr ? source_.zone->value("issuing_state").value_or("") : "");
    return true;
  }

  void take_date(const mrz::PrintedDate& date) {
    const bool is_american = is_north_american(ties_.page);
    const mrz::DateOrder order =
        ties_.date_order.value_or(is_american ? mrz::DateOrder::kMonthFirst : mrz::DateOrder::kDayFirst);
    value_ = date.iso(order, name_ == "expiry_date" ? mrz::DateRole::kExpiry : mrz::DateRole::kPast,
                      source_.today);
    if (date.is_ambiguous && !ties_.date_order) doubt_ += 2 * kMostDoubtForMedium;
    // Beside dates that have their century, one without it has lost its last digits.
    const auto has_century = [](const Phrase& value) { return value.date && value.date->year > 100; };
    if (date.year < 100 && tie_.grounds != Grounds::kZone &&
        std::ranges::any_of(ties_.page.values, has_century))
      is_sure_ = false;
  }

  std::string_view name_;
  const Ties& ties_;
  const Tie& tie_;
  const PrintSource& source_;
  std::string value_;
  cv::Rect2f box_;
  float doubt_ = 0;
  bool is_sure_ = true;
  std::optional<Side> cut_side_;
};

}  // namespace

std::optional<SettledField> settle_field(std::string_view name, const Ties& ties, const PrintSource& source) {
  return Settler(name, ties, source).settle();
}

}  // namespace idlens::ocr
