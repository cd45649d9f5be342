#include "ocr/zone/choose_text.h"

#include <algorithm>
#include <queue>

#include "mrz/document.h"
#include "ocr/zone/weigh_position.h"

namespace idlens::ocr {
namespace {

// How likely a zone is to be printed so, beside one that keeps the rule. They err on the high side:
// forged and mocked-up pages are what `passed` must not be fooled by.
constexpr double kFirstBrokenCheck = 0.01;
constexpr double kFurtherBrokenCheck = 0.3;
constexpr double kOddity = 0.02;
/// Nothing at all, or a character from outside the alphabet, beside one of the alphabet that is covered.
constexpr float kForeignCharacter = 0.05F;

constexpr int kMostReadings = 400;

double plausibility(const mrz::Document& document) {
  const auto broken = std::ranges::count(document.checks, false, &mrz::Check::passed);
  double prior = broken == 0 ? 1 : kFirstBrokenCheck * std::pow(kFurtherBrokenCheck, broken - 1);
  for (const mrz::Warning& warning : document.warnings) {
    // Character classes are weighed already.
    if (warning.oddity != mrz::Oddity::kCharacterOutOfClass) prior *= kOddity;
  }
  return prior;
}

/// A reading of the whole zone, as its departures from the best option at each position.
struct Candidate {
  struct Change {
    std::size_t position;
    std::size_t option;
  };
  std::vector<Change> changes;  ///< In order of position.
  double weight = 1;

  bool operator<(const Candidate& other) const { return weight < other.weight; }
};

/// Gives every reading once, those that the image supports best first.
class Enumerator {
 public:
  /// The positions must have two options or more, and be sorted by the weight of the second.
  explicit Enumerator(std::span<const Position> positions) : positions_(positions) { queue_.emplace(); }

  [[nodiscard]] double next_weight() const { return queue_.empty() ? 0 : queue_.top().weight; }

  Candidate take() {
    Candidate taken = queue_.top();
    queue_.pop();
    const std::size_t following = taken.changes.empty() ? 0 : taken.changes.back().position + 1;
    offer(taken.changes, {following, 1});
    if (!taken.changes.empty()) {
      const Candidate::Change last = taken.changes.back();
      const std::vector<Candidate::Change> earlier(taken.changes.begin(), taken.changes.end() - 1);
      offer(earlier, {last.position, last.option + 1});
      if (last.option == 1) offer(earlier, {following, 1});
    }
    return taken;
  }

 private:
  void offer(std::vector<Candidate::Change> changes, Candidate::Change last) {
    if (last.position >= positions_.size() || last.option >= positions_[last.position].options.size()) return;
    changes.push_back(last);
    double weight = 1;
    for (const auto& [position, option] : changes) weight *= positions_[position].options[option].weight;
    queue_.push({std::move(changes), weight});
  }

  std::span<const Position> positions_;
  std::priority_queue<Candidate> queue_;
};

/// A wrong name does the most harm, and few layouts check theirs. So a slight doubt in a name counts five
/// times over: enough to withhold `passed`, but not to ask for a retake.
void distrust_names(const mrz::Layout& layout, ChosenText& chosen) {
  constexpr float kExtraWeight = 4;
  constexpr float kMostExtra = 0.02F;
  float extra = 0;
  for (int line = 0; line < std::ssize(chosen.doubts); ++line) {
    for (int column = 0; column < std::ssize(chosen.doubts[line]); ++column) {
      const auto is_name_here = [&](const mrz::FieldSpec& field) {
        return field.is_name() && field.spans.contains(line, column);
      };
      if (chosen.lines[line][column] == mrz::kFiller || std::ranges::none_of(layout.fields, is_name_here))
        continue;
      float& doubt = chosen.doubts[line][column];
      const float more = std::min(kExtraWeight * doubt, kMostExtra);
      doubt += more;
      extra += more;
    }
  }
  chosen.doubt += std::min(extra, kMostExtra);
}

struct Weighed {
  mrz::Lines lines;
  double weight;
};

}  // namespace

ChosenText choose_text(const mrz::Layout& layout, std::span<const SightedRow> lines,
                       std::chrono::year_month_day today) {
  mrz::Lines plain(lines.size());
  std::vector<Position> open;
  double unweighed = 1;
  for (int line = 0; line < std::ssize(lines); ++line) {
    for (int column = 0; column < std::ssize(lines[line]); ++column) {
      Position position = weigh_position(layout, line, column, lines[line]);
      plain[line] += position.options.front().character;
      unweighed *= position.total_weight;
      if (position.options.size() > 1) open.push_back(std::move(position));
    }
  }
  std::ranges::sort(open, std::greater(),
                    [](const Position& position) { return position.options[1].weight; });

  std::vector<Weighed> readings;
  double total = 0;
  double highest_prior = 0;
  for (Enumerator enumerator(open);
       readings.size() < kMostReadings && enumerator.next_weight() > total * kNegligible;) {
    const Candidate candidate = enumerator.take();
    mrz::Lines text = plain;
    for (const auto& [index, option] : candidate.changes) {
      text[open[index].line][open[index].column] = open[index].options[option].character;
    }
    const double prior = plausibility(mrz::interpret(layout, text, today));
    readings.push_back({std::move(text), candidate.weight * prior});
    total += readings.back().weight;
    unweighed -= candidate.weight;
    highest_prior = std::max(highest_prior, prior);
  }
  // The readings that were not reached count as being as plausible as any that was.
  const double rest = std::max(0.0, unweighed) * highest_prior;
  total += rest;

  const Weighed& best = *std::ranges::max_element(readings, {}, &Weighed::weight);
  ChosenText chosen{best.lines, {}, static_cast<float>(1 - best.weight / total)};
  for (std::size_t line = 0; line < lines.size(); ++line) {
    std::vector<float>& doubts = chosen.doubts.emplace_back();
    for (std::size_t column = 0; column < lines[line].size(); ++column) {
      const char character = best.lines[line][column];
      double against = 0;
      for (const Weighed& reading : readings)
        against += reading.lines[line][column] == character ? 0 : reading.weight;
      // No check digit can vouch for a character that may not be there at all.
      const float hidden =
          character == mrz::kUnread ? 1 : kForeignCharacter * lines[line][column].illegible();
      doubts.push_back(static_cast<float>(against / total) + hidden);
      chosen.doubt += hidden;
    }
  }
  for (const Position& position : open) {
    chosen.doubts[position.line][position.column] += rest / total * (1 - 1 / position.total_weight);
  }
  distrust_names(layout, chosen);
  return chosen;
}

}  // namespace idlens::ocr
