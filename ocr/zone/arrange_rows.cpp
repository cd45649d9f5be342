#include "ocr/zone/arrange_rows.h"

#include <algorithm>
#include <limits>

#include "ocr/net/probability.h"

namespace idlens::ocr {
namespace {

// Scores are log-likelihoods, relative to a cell that holds any one character of the alphabet.
constexpr float kOutOfFrame = -0.15F;
constexpr float kUnseenInFrame = -2.F;
constexpr float kMisalignedColumn = -3.F;
constexpr float kInOtherPrint = -0.8F;
constexpr float kWrongOpening = -6.F;
constexpr int kMostMisalignment = 2;
constexpr int kCharClasses = 5;

/// How well a cell suits each role that a layout could give it.
struct CellScores {
  std::array<float, kCharClasses> inside{};
  float outside = 0;
};

CellScores score_cell(const Sighting& cell) {
  CellScores scores;
  if (!cell.in_frame) {
    scores.inside.fill(kOutOfFrame);
    return scores;
  }
  const float other = cell.probability[kOther];
  const float blank = cell.probability[kBlank];
  for (int index = 0; index < kCharClasses; ++index) {
    float allowed = 0;
    int choices = 0;
    for (int c = 0; c < kCharacters; ++c) {
      if (!mrz::allows(static_cast<mrz::CharClass>(index), kAlphabet[c])) continue;
      allowed += cell.probability[c];
      ++choices;
    }
    // Fillers are common everywhere, so only another character is evidence for a narrow class.
    const float filler = cell.probability[kCharacters - 1];
    const float narrowness = std::sqrt(static_cast<float>(kCharacters) / choices);
    scores.inside[index] = std::log(filler + (allowed - filler) * narrowness + 0.02F * cell.legible() +
                                    0.3F * other + 0.03F * blank + 1e-4F);
  }
  scores.outside = std::log(blank + 0.5F * other + 0.01F);
  return scores;
}

float score_opening(const mrz::Opening& opening, const SightedRow& row, int start) {
  float best = kWrongOpening;
  for (const std::string_view pattern : opening.patterns) {
    if (pattern.empty()) continue;
    float score = 0;
    for (int i = 0; i < std::ssize(pattern); ++i) {
      const int column = start + i;
      if (column < 0 || column >= std::ssize(row) || !row[column].in_frame) continue;
      const Sighting& cell = row[column];
      const auto seen = [&](char character) { return cell.probability[kAlphabet.find(character)]; };
      if (pattern[i] != '@') {
        score += std::log(10 * seen(pattern[i]) + cell.illegible() + 1e-3F);
      } else if (i == 0) {
        // Any letter may open a card, but P and V mean a passport or a visa of which part is missing.
        score += std::log(1.01F - seen('P') - seen('V'));
      }
    }
    best = std::max(best, score);
  }
  return best;
}

/// The cell at any column of a row, continued straight past its ends.
Sighting cell_at(const SightedRow& row, int column, cv::Size frame) {
  const int nearest = std::clamp(column, 0, static_cast<int>(row.size()) - 1);
  if (nearest == column) return row[column];
  Sighting unseen{row[nearest].glyph.moved(column - nearest, 0)};
  unseen.in_frame = unseen.glyph.is_in(frame);
  unseen.probability[kOther] = 1;
  return unseen;
}

/// The row that would stand `lines` below this one, of which nothing was seen.
SightedRow unseen_row(const SightedRow& row, int lines, const mrz::Layout& layout, cv::Size frame) {
  const float spacing = layout.widths.size() == 3 ? 1.7F : 2.5F;  // ICAO's, in capital heights
  SightedRow unseen(row.size());
  for (std::size_t column = 0; column < row.size(); ++column) {
    unseen[column].glyph = row[column].glyph.moved(0, lines * spacing);
    unseen[column].in_frame = unseen[column].glyph.fits(frame, 0.2F, 0.5F);
    unseen[column].probability[kOther] = 1;
  }
  return unseen;
}

class Arranger {
 public:
  Arranger(std::span<const SightedRow> rows, cv::Size frame)
      : rows_(rows), frame_(frame), columns_(static_cast<int>(rows.front().size())) {
    for (const SightedRow& row : rows) {
      float spurned = 0;
      for (const Sighting& cell : row) {
        scores_.push_back(score_cell(cell));
        spurned += std::min(0.F, scores_.back().outside - kInOtherPrint);
      }
      spurned_.push_back(spurned);
    }
  }

  Arrangement arrange() {
    for (const mrz::Layout& layout : mrz::layouts()) {
      for (int top = 1 - static_cast<int>(layout.widths.size()); top < std::ssize(rows_); ++top) {
        try_placements(layout, top);
      }
    }
    return build();
  }

 private:
  struct Placement {
    const mrz::Layout* layout = nullptr;
    int top = 0;  ///< The row of the first line; negative when that line was not seen.
    std::array<int, mrz::kMaxLines> starts{};
    float score = std::numeric_limits<float>::lowest();
  };

  [[nodiscard]] bool has_row(int index) const { return index >= 0 && index < std::ssize(rows_); }

  [[nodiscard]] SightedRow row_or_unseen(int index, const mrz::Layout& layout) const {
    const int nearest = std::clamp(index, 0, static_cast<int>(rows_.size()) - 1);
    return nearest == index ? rows_[index] : unseen_row(rows_[nearest], index - nearest, layout, frame_);
  }

  /// What a line that starts at this column gains over the row being no part of the zone.
  [[nodiscard]] float score_line(const mrz::Layout& layout, int line, int row, int start) const {
    const SightedRow& cells = rows_[row];
    float score =
        spurned_[row] + (line == layout.opening.line ? score_opening(layout.opening, cells, start) : 0);
    for (int position = 0; position < layout.widths[line]; ++position) {
      const int column = start + position;
      if (column < 0 || column >= columns_) {
        score += (column < 0 ? cells.front() : cells.back()).in_frame ? kUnseenInFrame : kOutOfFrame;
      } else {
        const CellScores& cell = scores_[row * columns_ + column];
        score += cell.inside[static_cast<int>(mrz::char_class_at(layout, line, position))] - cell.outside;
      }
    }
    return score;
  }

  /// A missing line costs little where the frame explains it.
  [[nodiscard]] float score_unseen_line(const mrz::Layout& layout, int row) const {
    const SightedRow cells = row_or_unseen(row, layout);
    const float framed = std::ranges::count(cells, true, &Sighting::in_frame) / static_cast<float>(columns_);
    return -2 - 15 * framed;
  }

  void try_placements(const mrz::Layout& layout, int top) {
    const int slack = columns_ - layout.widths.back();
    const int first = std::min(0, slack) - kMostMisalignment;
    const int count = std::abs(slack) + 1 + 2 * kMostMisalignment;
    std::vector<Placement> placements(count, {&layout, top, {}, 0});
    std::vector<float> by_start(count);
    for (int line = 0; line < std::ssize(layout.widths); ++line) {
      const int row = top + line;
      if (!has_row(row)) std::ranges::fill(by_start, score_unseen_line(layout, row));
      for (int i = 0; has_row(row) && i < count; ++i) by_start[i] = score_line(layout, line, row, first + i);
      // Steep tilt makes it hard to tell which cells stand above each other, so a line may slip a little.
      for (int i = 0; i < count; ++i) {
        const auto slipped = [&](int j) { return by_start[j] + kMisalignedColumn * std::abs(j - i); };
        int chosen = i;
        for (int j = std::max(0, i - kMostMisalignment); j <= std::min(count - 1, i + kMostMisalignment);
             ++j) {
          if (slipped(j) > slipped(chosen)) chosen = j;
        }
        placements[i].starts[line] = first + chosen;
        placements[i].score += slipped(chosen);
      }
    }
    // Of equals the later layout wins, since a national variant stands before the layout that it narrows.
    const Placement& best = *std::ranges::max_element(placements, {}, &Placement::score);
    if (best.score >= best_.score) best_ = best;
    tried_.insert(tried_.end(), placements.begin(), placements.end());
  }

  /// Against the likeliest placement that puts some line elsewhere.
  [[nodiscard]] float placement_doubt() const {
    float rival = std::numeric_limits<float>::lowest();
    for (const Placement& other : tried_) {
      const bool is_same = other.top == best_.top && other.starts == best_.starts &&
                           other.layout->widths.size() == best_.layout->widths.size();
      if (!is_same) rival = std::max(rival, other.score);
    }
    return sigmoid(rival - best_.score);
  }

  [[nodiscard]] bool opens_like_a_longer_layout() const {
    const std::span<const int> widths = best_.layout->widths;
    return has_row(best_.top) && std::ranges::any_of(mrz::layouts(), [&](const mrz::Layout& other) {
             return other.widths.size() == widths.size() && other.widths.back() > widths.back() &&
                    score_opening(other.opening, rows_[best_.top], best_.starts[0]) > 1;
           });
  }

  [[nodiscard]] Arrangement build() const {
    const mrz::Layout& layout = *best_.layout;
    Arrangement arrangement{&layout, {}, {}, placement_doubt()};
    for (int line = 0; line < std::ssize(layout.widths); ++line) {
      const SightedRow row = row_or_unseen(best_.top + line, layout);
      const int start = best_.starts[line];
      const int end = start + layout.widths[line];
      SightedRow& cells = arrangement.lines.emplace_back();
      for (int column = start; column < end; ++column) cells.push_back(cell_at(row, column, frame_));
      arrangement.margins.push_back({cell_at(row, start - 1, frame_), cell_at(row, end, frame_)});
    }
    arrangement.may_be_longer = opens_like_a_longer_layout();
    // Only a visa opens the same way in both lengths.
    if (arrangement.may_be_longer && score_opening(layout.opening, rows_[best_.top], best_.starts[0]) < 0) {
      arrangement.doubt = 1;
    }
    return arrangement;
  }

  std::span<const SightedRow> rows_;
  cv::Size frame_;
  int columns_;
  std::vector<CellScores> scores_;  ///< Row by row.
  /// For each row, how much worse its cells fare beside a line than in a row of other print.
  std::vector<float> spurned_;
  std::vector<Placement> tried_;
  Placement best_;
};

}  // namespace

Arrangement arrange_rows(std::span<const SightedRow> rows, cv::Size frame) {
  return Arranger(rows, frame).arrange();
}

}  // namespace idlens::ocr
