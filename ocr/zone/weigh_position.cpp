#include "ocr/zone/weigh_position.h"

#include <algorithm>

namespace idlens::ocr {
namespace {

// How likely a character is to be printed, beside one that is usual in its place.
constexpr double kOutOfClass = 0.002;
/// O among digits, or zero among letters. The reader's word between the two is worth little in a strange
/// face.
constexpr double kWrongRoundCharacter = 1e-6;
constexpr double kLetterAmongDigits = 0.3;
/// Issuers avoid the letter O in numbers, and in many faces it differs from zero by a hair.
constexpr double kLetterOAmongDigits = 0.05;
/// Alone in the padding of a number. Training shows the reader far more of these than issuers print.
constexpr double kStrayCharacter = 0.02;

/// One that a stamp touches looks accented, and so foreign. But under a cover, no one character stands out.
bool shows_a_character(const Sighting& cell) {
  const float likeliest = std::ranges::max(std::span(cell.probability).first<kCharacters>());
  return cell.legible() >= 0.3F || likeliest > std::max(0.02F, 0.95F * cell.legible());
}

bool is_between_fillers(const SightedRow& cells, int column) {
  const auto is_filler = [&](int at) {
    return at >= 0 && at < std::ssize(cells) && cells[at].probability[kAlphabet.find(mrz::kFiller)] > 0.9F;
  };
  return is_filler(column - 1) && is_filler(column + 1);
}

bool is_beside_a_letter(const SightedRow& cells, int column) {
  const auto is_letter = [&](int at) {
    if (at < 0 || at >= std::ssize(cells)) return false;
    return mrz::is_letter(cells[at].likeliest()) && cells[at].likeliest() != 'O';
  };
  return is_letter(column - 1) || is_letter(column + 1);
}

bool is_under_a_check(const mrz::Layout& layout, int line, int column) {
  return std::ranges::any_of(
      layout.checks, [&](const mrz::CheckSpec& check) { return check.covers.contains(line, column); });
}

/// Names and document codes are letters, even in the few layouts that let a digit stand among them.
bool is_wording(const mrz::Layout& layout, int line, int column) {
  return std::ranges::any_of(layout.fields, [&](const mrz::FieldSpec& field) {
    return (field.is_name() || field.meaning == mrz::Meaning::kDocumentCode) &&
           field.spans.contains(line, column);
  });
}

/// What the layout lets a position hold, and how usual each character is there.
class Expectation {
 public:
  Expectation(const mrz::Layout& layout, int line, int column, const SightedRow& cells)
      : class_(mrz::char_class_at(layout, line, column)),
        is_number_(class_ == mrz::CharClass::kAlphanumeric && !is_wording(layout, line, column)),
        is_in_padding_(is_number_ && is_between_fillers(cells, column)),
        may_well_be_o_(is_number_ && !is_under_a_check(layout, line, column) &&
                       is_beside_a_letter(cells, column)) {}

  [[nodiscard]] double prior(char character) const {
    const char round = mrz::allows(class_, 'O') ? 'O' : '0';
    if (!is_number_ && (character == 'O' || character == '0') && character != round)
      return kWrongRoundCharacter;
    if (!mrz::allows(class_, character)) return kOutOfClass;
    if (!is_number_ || character == mrz::kFiller) return 1;
    const double letter = character == 'O' && !may_well_be_o_ ? kLetterOAmongDigits : kLetterAmongDigits;
    return (mrz::is_letter(character) ? letter : 1) * (is_in_padding_ ? kStrayCharacter : 1);
  }

 private:
  mrz::CharClass class_;
  bool is_number_;
  bool is_in_padding_;
  bool may_well_be_o_;  ///< Nothing but its shape would tell it from zero.
};

}  // namespace

Position weigh_position(const mrz::Layout& layout, int line, int column, const SightedRow& cells) {
  const Sighting& cell = cells[column];
  Position position{line, column, {{mrz::kUnread, 1}}, 1};
  if (!cell.in_frame || !shows_a_character(cell)) return position;

  const Expectation expected(layout, line, column, cells);
  std::vector<Option>& options = position.options;
  options.clear();
  for (int c = 0; c < kCharacters; ++c) {
    // A covered character may be any.
    const double seen = cell.probability[c] + cell.illegible() / kCharacters;
    options.push_back({kAlphabet[c], seen * expected.prior(kAlphabet[c])});
  }
  const double best = std::ranges::max(options, {}, &Option::weight).weight;
  for (Option& option : options) option.weight /= best;
  std::erase_if(options, [](const Option& option) { return option.weight < kNegligible; });
  std::ranges::sort(options, std::greater(), &Option::weight);
  position.total_weight = 0;
  for (const Option& option : options) position.total_weight += option.weight;
  return position;
}

}  // namespace idlens::ocr
