#include "ocr/print/find_lines.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "ocr/geometry.h"
#include "ocr/net/contrast.h"
#include "ocr/net/models.h"
#include "ocr/net/probability.h"

namespace idlens::ocr {
namespace {

constexpr int kStride = 4;
constexpr float kUnitCap = 10;
constexpr float kLeastLogit = -0.7F;
/// A label and its value differ at least this much in the logarithm of their height.
constexpr float kChangeOfSize = 0.24F;

/// The network's planes.
struct Output {
  float logit;
  cv::Point2f offset;
  float log_cap;
  cv::Point2f doubled_direction;
};

/// A point on the middle of a line.
struct Mark {
  cv::Point2f place;
  cv::Point2f doubled_direction;
  float log_cap;
  float weight;
};

/// Runs the network in overlapping bands, which bounds its memory. Numbers each mark in `numbers`.
std::vector<Mark> find_marks(const cv::Mat1b& image, cv::Mat1i& numbers) {
  constexpr int kOverlap = 8 * kStride;
  const int band = std::max(32, 700'000 / image.cols / kStride) * kStride;
  numbers = cv::Mat1i((image.size() + cv::Size(kStride - 1, kStride - 1)) / kStride, -1);
  std::vector<Mark> marks;
  for (int top = 0; top < image.rows; top += band) {
    const cv::Range seen(std::max(0, top - kOverlap), std::min(image.rows, top + band + kOverlap));
    const cv::Mat map = liner_network().run(level_contrast(image.rowRange(seen), {25, 25}));
    for (int y = top / kStride; y < std::min(numbers.rows, (top + band) / kStride); ++y) {
      for (int x = 0; x < numbers.cols; ++x) {
        const Output& output = *map.ptr<Output>(y - seen.start / kStride, x);
        if (output.logit < kLeastLogit) continue;
        numbers(y, x) = static_cast<int>(marks.size());
        marks.push_back({(cv::Point2f(x, y) + output.offset) * kStride, output.doubled_direction,
                         std::clamp(output.log_cap, -1.F, 1.3F), sigmoid(output.logit)});
      }
    }
  }
  return marks;
}

bool are_on_one_line(const Mark& a, const Mark& b) {
  if (a.doubled_direction.dot(b.doubled_direction) < 0.3F) return false;
  const float across = halve_angle(a.doubled_direction + b.doubled_direction).cross(b.place - a.place);
  return std::abs(across) < 0.6F + 0.1F * kUnitCap * std::exp(std::min(a.log_cap, b.log_cap));
}

std::vector<std::vector<Mark>> chain(const std::vector<Mark>& marks, cv::Mat1i& numbers) {
  constexpr int kReach = 2;
  std::vector<std::vector<Mark>> chains;
  for (auto cell = numbers.begin(); cell != numbers.end(); ++cell) {
    if (*cell < 0) continue;
    std::vector<Mark>& members = chains.emplace_back(1, marks[std::exchange(*cell, -1)]);
    std::vector<cv::Point> cells{cell.pos()};
    for (std::size_t next = 0; next < cells.size(); ++next) {
      const cv::Rect around =
          cv::Rect(cells[next].x - kReach, cells[next].y - kReach, 2 * kReach + 1, 2 * kReach + 1) &
          cv::Rect({}, numbers.size());
      for (int y = around.y; y < around.br().y; ++y) {
        for (int x = around.x; x < around.br().x; ++x) {
          if (numbers(y, x) < 0 || !are_on_one_line(members[next], marks[numbers(y, x)])) continue;
          members.push_back(marks[std::exchange(numbers(y, x), -1)]);
          cells.emplace_back(x, y);
        }
      }
    }
  }
  return chains;
}

Mark mean_of(std::span<const Mark> marks) {
  Mark sum{};
  for (const Mark& mark : marks) {
    sum.place += mark.place * mark.weight;
    sum.doubled_direction += mark.doubled_direction * mark.weight;
    sum.log_cap += mark.log_cap * mark.weight;
    sum.weight += mark.weight;
  }
  return {sum.place / sum.weight, sum.doubled_direction / sum.weight, sum.log_cap / sum.weight, sum.weight};
}

/// The marks of a long line give its direction better than the network does, and those of a short one worse.
cv::Point2f direction_of(std::span<const Mark> marks, const Mark& mean) {
  constexpr float kWorthOfTheNetwork = 200;
  cv::Point2f doubled = mean.doubled_direction * (kWorthOfTheNetwork * mean.weight);
  for (const Mark& mark : marks) {
    const cv::Point2f arm = mark.place - mean.place;
    doubled += cv::Point2f(arm.x * arm.x - arm.y * arm.y, 2 * arm.x * arm.y) * mark.weight;
  }
  return halve_angle(doubled);
}

/// Where the text changes its size, in marks that are in order; zero if it does not.
std::size_t find_change_of_size(std::span<const Mark> marks) {
  constexpr std::size_t kFewest = 4;
  const float total = std::transform_reduce(marks.begin(), marks.end(), 0.F, std::plus(),
                                            [](const Mark& mark) { return mark.log_cap; });
  std::size_t best = 0;
  float best_evidence = 0;
  float before = 0;
  for (std::size_t count = 1; count + kFewest <= marks.size(); ++count) {
    before += marks[count - 1].log_cap;
    const float change = std::abs(before / count - (total - before) / (marks.size() - count));
    const float evidence = change * change * count * (marks.size() - count);
    if (count >= kFewest && evidence > best_evidence) {
      best_evidence = evidence;
      best = change > kChangeOfSize ? count : 0;
    }
  }
  return best;
}

void add_lines(std::span<Mark> marks, std::vector<Line>& lines) {
  const Mark mean = mean_of(marks);
  const float cap = kUnitCap * std::exp(mean.log_cap);
  if (mean.weight < std::max(1.2F, 0.01F * cap * cap)) return;
  const cv::Point2f direction = direction_of(marks, mean);
  const auto along = [&](const Mark& mark) { return direction.dot(mark.place - mean.place); };
  std::ranges::sort(marks, {}, along);
  if (const std::size_t change = find_change_of_size(marks)) {
    add_lines(marks.first(change), lines);
    add_lines(marks.subspan(change), lines);
    return;
  }
  lines.push_back({mean.place + direction * (along(marks.front()) - kStride / 2.F),
                   mean.place + direction * (along(marks.back()) + kStride / 2.F), cap});
}

/// Whether `next` is the rest of `line`, after a wide space or a gap in what the network saw.
bool continues(const Line& line, const Line& next) {
  const Line& longer = line.length() > next.length() ? line : next;
  const cv::Point2f direction = longer.direction();
  const float gap = direction.dot(next.start - line.end) / longer.cap;
  return gap > -0.7F && gap < 0.9F && direction.dot(unit(next.end - line.start)) > 0.995F &&
         std::abs(direction.cross(next.start - line.end)) < 0.22F * longer.cap &&
         std::abs(std::log(line.cap / next.cap)) < 0.7F * kChangeOfSize;
}

}  // namespace

std::vector<Line> find_lines(const cv::Mat1b& image) {
  cv::Mat1i numbers;
  const std::vector<Mark> marks = find_marks(image, numbers);
  std::vector<Line> pieces;
  for (std::vector<Mark>& members : chain(marks, numbers)) add_lines(members, pieces);

  std::ranges::sort(pieces, {}, [](const Line& line) { return line.start.x; });
  std::vector<Line> lines;
  for (const Line& piece : pieces) {
    const auto line = std::ranges::find_if(lines, [&](const Line& other) { return continues(other, piece); });
    if (line == lines.end()) {
      lines.push_back(piece);
      continue;
    }
    const float share = piece.length() / length(piece.end - line->start);
    *line = {line->start, piece.end, std::lerp(line->cap, piece.cap, std::min(1.F, share))};
  }
  return lines;
}

}  // namespace idlens::ocr
