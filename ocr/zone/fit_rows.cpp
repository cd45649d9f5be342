#include "ocr/zone/fit_rows.h"

#include <algorithm>
#include <deque>
#include <limits>
#include <opencv2/core.hpp>

namespace idlens::ocr {
namespace {

constexpr int kLeastInRow = 5;
constexpr int kLeastInZone = 12;
/// A finger or a patch of glare may hide this many characters in a row.
constexpr int kLongestGap = 14;
constexpr int kMostCells = 64;
constexpr std::size_t kMostRows = 5;

struct Member {
  int column;
  Glyph glyph;
};
using Chain = std::deque<Member>;

/// The grid at a column, by a parabola through the members, the near ones weighing most.
Glyph fit_at(const Chain& chain, int column) {
  constexpr float kWindow = 9;
  // Past the ends the window stays put, so that the fit does not hang on the last few characters.
  const int anchor = std::clamp(column, chain.front().column, chain.back().column);
  const cv::Point2f origin = chain.front().glyph.centre;
  cv::Matx33f normal;
  cv::Matx32f moments;
  Glyph mean{};
  for (const auto& [index, glyph] : chain) {
    const float t = (index - anchor) / kWindow;
    const float spread = 1 + t * t / 2;
    const float weight = 1 / (spread * spread * spread * spread);
    const cv::Matx31f basis(1, t, t * t);
    normal += basis * basis.t() * weight;
    moments += basis * cv::Matx12f(glyph.centre.x - origin.x, glyph.centre.y - origin.y) * weight;
    mean.step += glyph.step * weight;
    mean.down += glyph.down * weight;
  }
  const float total = normal(0, 0);
  // Where members are few, lean towards a straight line with the step that the spotter saw.
  constexpr float kStepPrior = 0.02F;
  normal(1, 1) += kStepPrior;
  moments(1, 0) += kStepPrior * kWindow * mean.step.x / total;
  moments(1, 1) += kStepPrior * kWindow * mean.step.y / total;
  normal(2, 2) += 0.05F;
  const cv::Matx32f terms = normal.inv() * moments;
  const cv::Point2f step = cv::Point2f(terms(1, 0), terms(1, 1)) / kWindow;
  return {origin + cv::Point2f(terms(0, 0), terms(0, 1)) + step * (column - anchor), step, mean.down / total};
}

/// Adds the next free glyph at one end of the chain; false when there is none.
bool extend(Chain& chain, int direction, std::span<const Glyph> glyphs, std::vector<bool>& taken) {
  const int end = direction > 0 ? chain.back().column : chain.front().column;
  const Glyph grid = fit_at(chain, end);
  const int reach = std::min({kLongestGap, static_cast<int>(chain.size()),
                              kMostCells - (chain.back().column - chain.front().column)});
  int best = -1;
  int best_steps = 0;
  float best_cost = std::numeric_limits<float>::max();
  for (int i = 0; i < std::ssize(glyphs); ++i) {
    if (taken[i]) continue;
    const cv::Point2f place = grid.measure(glyphs[i].centre - grid.centre);
    const int steps = cvRound(place.x * direction);
    if (steps < 1 || steps > reach) continue;
    const float miss = std::max(std::abs(place.x * direction - steps), std::abs(place.y) * 0.9F);
    if (miss < 0.28F + 0.02F * steps && steps + miss < best_cost) {
      best = i;
      best_steps = steps;
      best_cost = steps + miss;
    }
  }
  if (best < 0) return false;
  taken[best] = true;
  chain.insert(direction > 0 ? chain.end() : chain.begin(), {end + direction * best_steps, glyphs[best]});
  return true;
}

std::vector<Chain> link_chains(std::span<const Glyph> glyphs) {
  std::vector<Chain> chains;
  std::vector<bool> taken(glyphs.size());
  for (std::size_t seed = 0; seed < glyphs.size(); ++seed) {
    if (taken[seed]) continue;
    std::vector<bool> trial = taken;
    trial[seed] = true;
    Chain chain{{0, glyphs[seed]}};
    for (bool grew = true; grew;) {
      grew = extend(chain, 1, glyphs, trial);
      grew = extend(chain, -1, glyphs, trial) || grew;
    }
    if (chain.size() < kLeastInRow) continue;
    taken = std::move(trial);
    chains.push_back(std::move(chain));
  }
  return chains;
}

/// A chain seen from the longest one.
struct Neighbour {
  const Chain* chain;
  float drop;  ///< In capital heights.
  int shift;   ///< Turns its columns into the longest chain's.
};

Neighbour locate(const Chain& chain, const Chain& longest) {
  const Member& middle = chain[chain.size() / 2];
  int column = longest[longest.size() / 2].column;
  cv::Point2f place;
  for (int refinement = 0; refinement < 3; ++refinement) {
    const Glyph grid = fit_at(longest, column);
    place = grid.measure(middle.glyph.centre - grid.centre);
    column += cvRound(place.x);
  }
  return {&chain, place.y, column - middle.column};
}

/// The longest chain and those that stack on it at a line's spacing, from the top.
std::vector<Neighbour> stack_chains(std::vector<Chain>& chains) {
  std::ranges::stable_sort(chains, std::greater(), &Chain::size);
  const Chain& longest = chains.front();
  std::vector<Neighbour> rows{{&longest, 0, 0}};
  // A row two lines away joins only once the row between has, so go round twice.
  for (int round = 0; round < 2; ++round) {
    for (const Chain& chain : chains) {
      const Neighbour candidate = locate(chain, longest);
      float gap = std::numeric_limits<float>::max();
      for (const Neighbour& row : rows) gap = std::min(gap, std::abs(row.drop - candidate.drop));
      const int span = std::max(chain.back().column + candidate.shift, longest.back().column) -
                       std::min(chain.front().column + candidate.shift, longest.front().column);
      if (gap > 0.9F && gap < 4.2F && span <= kMostCells && rows.size() < kMostRows)
        rows.push_back(candidate);
    }
  }
  std::ranges::sort(rows, {}, &Neighbour::drop);
  return rows;
}

}  // namespace

std::vector<Row> fit_rows(std::span<const Glyph> glyphs) {
  std::vector<Chain> chains = link_chains(glyphs);
  if (std::ranges::none_of(chains, [](const Chain& chain) { return chain.size() >= kLeastInZone; }))
    return {};
  const std::vector<Neighbour> stack = stack_chains(chains);

  int first = std::numeric_limits<int>::max();
  int last = std::numeric_limits<int>::min();
  for (const Neighbour& row : stack) {
    first = std::min(first, row.chain->front().column + row.shift);
    last = std::max(last, row.chain->back().column + row.shift);
  }
  std::vector<Row> rows;
  for (const Neighbour& neighbour : stack) {
    Row& row = rows.emplace_back();
    for (int column = first - kSpareCells; column <= last + kSpareCells; ++column) {
      row.push_back(fit_at(*neighbour.chain, column - neighbour.shift));
    }
  }
  return rows;
}

std::vector<Row> turned(std::span<const Row> rows, bool backwards, bool head_down) {
  std::vector<Row> result(rows.begin(), rows.end());
  if (head_down) std::ranges::reverse(result);
  for (Row& row : result) {
    if (backwards) std::ranges::reverse(row);
    for (Glyph& glyph : row) {
      if (backwards) glyph.step = -glyph.step;
      if (head_down) glyph.down = -glyph.down;
    }
  }
  return result;
}

Region region_of(std::span<const Row> rows) {
  constexpr float kSteepestTaper = 0.02F;
  const std::size_t columns = rows.front().size();
  const std::size_t middle = columns / 2;
  const std::size_t reach = columns / 3;
  Region region{};
  for (const Row& row : rows) {
    region.step += row[middle].step / static_cast<float>(rows.size());
    // The pitch falls with the square of the distance.
    const float growth = length(row[middle + reach].step) / length(row[middle - reach].step);
    region.taper -= std::log(growth) / (4 * reach * rows.size());
  }
  const cv::Point2f top = rows.front()[middle].centre;
  const cv::Point2f bottom = rows.back()[middle].centre;
  region.centre = (top + bottom) / 2;
  region.size = {static_cast<float>(columns), length(bottom - top) / length(region.step)};
  region.taper = std::clamp(region.taper, -kSteepestTaper, kSteepestTaper);
  return region;
}

}  // namespace idlens::ocr
