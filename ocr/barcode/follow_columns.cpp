#include "ocr/barcode/follow_columns.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "ocr/geometry.h"

namespace idlens::ocr {
namespace {

// The strip that is sampled about an expected edge: its own lines, and more beyond each end.
constexpr int kPerModule = 4;
constexpr int kReach = 26;
constexpr int kGap = 5;
constexpr int kOwnLines = 48;
constexpr int kLinesBeyond = 40;
constexpr int kMostShift = 10;
constexpr int kMostLean = 12;

constexpr float kFaintestEdge = 0.65F;
constexpr float kFaintestOnAverage = 1;
constexpr float kQuietZoneContrast = 0.1F;
constexpr int kMostMissesInARow = 2;
constexpr int kMostColumns = 34;
constexpr std::size_t kFewestEdges = 7;
constexpr float kLowestSymbol = 1.2F;  // In widths of a column.
constexpr float kLeastLikeness = 0.5F;

struct Sighting {
  ColumnEdge edge;  ///< As long as it was expected to be.
  ColumnEdge seen;  ///< As long as it shows: a thumb shortens it, and print nearby may lengthen it.
  float sharpness = 0;

  [[nodiscard]] bool found() const { return sharpness >= kFaintestEdge; }
};

Sighting look_for(const Pyramid& pyramid, const Column& expected) {
  constexpr float kBeyond = static_cast<float>(kLinesBeyond) / kOwnLines;
  constexpr int kLines = kOwnLines + 2 * kLinesBeyond;
  const cv::Point2f pixel = expected.step / (kCodewordModules * kPerModule);
  const ColumnEdge whole{expected.edge.at(-kBeyond), expected.edge.at(1 + kBeyond)};
  cv::Mat2f points(kLines, 2 * kReach + 1 + kGap);
  lay_grid(whole.moved(pixel * (points.cols / -2.F)), whole.moved(pixel * (points.cols / 2.F)), points);
  cv::Mat1f falls = falls_of(pyramid.sample(points, 2 * length(pixel)), kGap);
  // Beyond the frame the last pixels repeat, which would make every edge endless.
  for (int line = 0; line < kLines; ++line) {
    const cv::Point2f point = whole.at((line + 0.5F) / kLines);
    if (!point.inside({-1, -1, pyramid.size().width + 1.F, pyramid.size().height + 1.F})) falls.row(line) = 0;
  }
  const auto fall = [&](int line, int shift, int lean) {
    const float x = kReach + shift + lean * (line + 0.5F - kLines / 2.F) / kOwnLines;
    return falls(line, std::clamp(cvRound(x), 0, 2 * kReach));
  };

  float height = 0;
  int shift = 0;
  int lean = 0;
  for (int x = -kMostShift; x <= kMostShift; ++x) {
    for (int slope = -kMostLean; slope <= kMostLean; ++slope) {
      float sum = 0;
      for (int line = kLinesBeyond; line < kLinesBeyond + kOwnLines; ++line) sum += fall(line, x, slope);
      const float score = sum / kOwnLines - 0.002F * x * x - 0.001F * slope * slope;
      if (score > height) std::tie(height, shift, lean) = std::tuple(score, x, slope);
    }
  }
  if (height < kFaintestEdge) return {expected.edge, expected.edge, height};

  const ColumnEdge edge{expected.edge.top + pixel * (shift - lean / 2.F),
                        expected.edge.bottom + pixel * (shift + lean / 2.F)};
  const auto end = [&](int direction) {
    float sum = 0;
    float most = 0;
    int last = kLines / 2;
    for (int line = last; line >= 0 && line < kLines; line += direction) {
      if (cv::norm(falls.row(line), cv::NORM_L2SQR) < kQuietZoneContrast * falls.cols) break;
      sum += std::min(fall(line, shift, lean), height) - 0.5F * height;
      if (sum > most) std::tie(most, last) = std::pair(sum, line);
    }
    return edge.at((last - kLinesBeyond + (direction > 0 ? 1.F : 0.F)) / kOwnLines);
  };
  return {edge, {end(-1), end(1)}, height};
}

/// The sightings beyond the seed in one direction, until the edges give out.
std::vector<Sighting> walk(const Pyramid& pyramid, Column column, int direction) {
  std::vector<Sighting> sightings;
  for (int misses = 0; misses <= kMostMissesInARow && std::ssize(sightings) < kMostColumns;) {
    const ColumnEdge expected = column.edge.moved(column.step * direction);
    const Sighting& sighting = sightings.emplace_back(look_for(pyramid, {expected, column.step}));
    misses = sighting.found() ? 0 : misses + 1;
    // The ends are followed warily, since any one of them may be wrong.
    const auto toward = [&](cv::Point2f from, cv::Point2f to) {
      const float most = 2 * length(column.step) / kCodewordModules;
      return from + (to - from) * std::min(1.F, most / (length(to - from) + 1e-3F));
    };
    column.edge = {toward(sighting.edge.top, sighting.seen.top),
                   toward(sighting.edge.bottom, sighting.seen.bottom)};
    column.step += (sighting.edge.at(0.5F) - expected.at(0.5F)) * (0.7F * direction);
    if (length(column.edge.bottom - column.edge.top) < length(column.step) / 3) break;
  }
  return sightings;
}

/// The correlation of what lies between two edges with a pattern.
float likeness(const Pyramid& pyramid, const ColumnEdge& left, const ColumnEdge& right,
               std::string_view pattern) {
  cv::Mat2f points(12, kCodewordModules);
  lay_grid({left.at(0.1F), left.at(0.9F)}, {right.at(0.1F), right.at(0.9F)}, points);
  cv::Mat1f seen;
  pyramid.sample(points, length(right.top - left.top) / kCodewordModules).convertTo(seen, CV_32F);
  cv::Mat1f drawn(1, kCodewordModules);
  for (int x = 0; x < drawn.cols; ++x) drawn(x) = pattern[x] == '1' ? 0 : 1;
  cv::GaussianBlur(drawn, drawn, {3, 1}, 0);
  drawn -= cv::mean(drawn);
  double sum = 0;
  for (int y = 0; y < seen.rows; ++y) {
    const cv::Mat1f line(seen.row(y) - cv::mean(seen.row(y)));
    sum += line.dot(drawn) / (cv::norm(line) + 4);
  }
  return static_cast<float>(sum / seen.rows / cv::norm(drawn));
}

/// Moves one end of every edge onto the parabola that most of those seen lie on.
void level_ends(std::vector<Sighting>& sightings, cv::Point2f ColumnEdge::*end) {
  const cv::Point2f origin = sightings.front().edge.at(0.5F);
  const cv::Point2f span = sightings.back().edge.at(0.5F) - origin;
  const auto terms = [&](cv::Point2f point) {
    const float along = (point - origin).dot(span) / span.dot(span) - 0.5F;
    return cv::Vec3f(1, along, along * along);
  };
  const auto height = [&](cv::Point2f point) { return unit(span).cross(point - origin); };
  const float module = length(span) / (sightings.size() * kCodewordModules);

  const auto agreement = [&](const cv::Vec3f& curve, const Sighting& sighting) {
    const float miss = (height(sighting.seen.*end) - curve.dot(terms(sighting.seen.*end))) / (1.5F * module);
    return (sighting.found() ? 1 : 0.01F) / (1 + miss * miss);
  };

  // First the best straight line through two of the ends, then least squares on those that agree with it.
  cv::Vec3f curve;
  float most = 0;
  for (std::size_t i = 0; i < sightings.size(); ++i) {
    for (std::size_t j = i + 3; j < sightings.size(); ++j) {
      const cv::Point2f a = sightings[i].seen.*end;
      const cv::Point2f b = sightings[j].seen.*end;
      const float slope = (height(b) - height(a)) / (terms(b)[1] - terms(a)[1]);
      const cv::Vec3f line(height(a) - slope * terms(a)[1], slope, 0);
      float sum = 0;
      for (const Sighting& sighting : sightings) sum += agreement(line, sighting);
      if (sum > most) std::tie(most, curve) = std::pair(sum, line);
    }
  }
  for (int round = 0; round < 6; ++round) {
    cv::Matx33f normal = cv::Matx33f::diag({1e-5F, 1e-5F, 2e-3F});
    cv::Vec3f sums;
    for (const Sighting& sighting : sightings) {
      const cv::Point2f point = sighting.seen.*end;
      const float weight = agreement(curve, sighting);
      normal += terms(point) * terms(point).t() * weight;
      sums += terms(point) * (height(point) * weight);
    }
    curve = normal.solve(sums, cv::DECOMP_LU);
  }
  for (Sighting& sighting : sightings) {
    cv::Point2f& point = sighting.edge.*end;
    const cv::Point2f down = sighting.seen.bottom - sighting.seen.top;
    point += down * ((curve.dot(terms(point)) - height(point)) / unit(span).cross(down));
  }
}

/// Drops what lies before the start pattern and after the stop pattern.
void trim(const Pyramid& pyramid, std::vector<Sighting>& sightings, int seed) {
  // The edge of the card can look like a pattern too, so one just outside another must be clearly more like
  // it.
  const auto best = [&](int direction, std::string_view pattern) {
    int found = -1;
    float most = 0;
    for (int i = seed; i >= 0 && i + 1 < std::ssize(sightings); i += direction) {
      if (!sightings[direction < 0 ? i + 1 : i].found()) continue;
      const float score = likeness(pyramid, sightings[i].edge, sightings[i + 1].edge, pattern);
      const float margin = std::abs(i - found) <= kMostMissesInARow + 1 ? 0.2F : -0.15F;
      if (score > std::max(kLeastLikeness, most + margin)) std::tie(found, most) = std::pair(i, score);
    }
    return found;
  };
  const int start = best(-1, kStartPattern);
  const int stop = best(1, kStopPattern);
  if (stop >= 0) sightings.resize(stop + 2);
  sightings.erase(sightings.begin(), start < 0 ? sightings.end() : sightings.begin() + start);
}

bool is_sound(const std::vector<Sighting>& sightings, const Column& seed) {
  return sightings.size() >= kFewestEdges && sightings.size() <= kMostColumns + 1 &&
         std::ranges::all_of(sightings, [&](const Sighting& sighting) {
           const float height =
               unit(seed.step).cross(sighting.edge.bottom - sighting.edge.top) / length(seed.step);
           return height > 0.2F && height < kMostColumns;
         });
}

}  // namespace

Symbol follow_columns(const Pyramid& pyramid, const Column& seed) {
  const Sighting first = look_for(pyramid, seed);
  // Text of even pitch has such edges too, but each line ends them.
  if (first.sharpness < kFaintestOnAverage ||
      length(first.seen.bottom - first.seen.top) < kLowestSymbol * length(seed.step))
    return {};
  std::vector<Sighting> sightings = walk(pyramid, {first.edge, seed.step}, -1);
  std::ranges::reverse(sightings);
  const auto seed_index = static_cast<int>(sightings.size());
  sightings.push_back(first);
  std::ranges::copy(walk(pyramid, {first.edge, seed.step}, 1), std::back_inserter(sightings));
  trim(pyramid, sightings, seed_index);
  float surplus = 0;
  for (const Sighting& sighting : sightings) surplus += sighting.sharpness - kFaintestOnAverage;
  if (surplus < 0) return {};

  // Each round sees more of the edges' length, and so places them better.
  constexpr int kRounds = 3;
  for (int round = 1; is_sound(sightings, seed); ++round) {
    level_ends(sightings, &ColumnEdge::top);
    level_ends(sightings, &ColumnEdge::bottom);
    if (!is_sound(sightings, seed)) break;
    Symbol symbol;
    for (const Sighting& sighting : sightings) symbol.push_back(sighting.edge);
    if (round == kRounds) return symbol;
    for (std::size_t i = 0; i < symbol.size(); ++i) {
      const std::size_t next = std::max<std::size_t>(i, 1);
      sightings[i] = look_for(pyramid, {symbol[i], symbol[next].at(0.5F) - symbol[next - 1].at(0.5F)});
    }
  }
  return {};
}

}  // namespace idlens::ocr
