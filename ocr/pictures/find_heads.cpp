#include "ocr/pictures/find_heads.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "ocr/embed.h"

IDLENS_EMBED(char, idlens_head_cascade, IDLENS_HEAD_CASCADE);

namespace idlens::ocr {
namespace {

constexpr int kWindow = 20;
constexpr float kScaleStep = 1.1F;
constexpr float kLeastDeviation = 5;  // Of a window's grey levels.

struct WeightedBox {
  cv::Rect box;
  float weight;
};

struct Node {
  std::vector<WeightedBox> feature;
  float threshold;
  /// For a feature below the threshold, and not: a later node's index, or else minus that of a leaf.
  std::array<int, 2> next;
};

struct Tree {
  std::vector<Node> nodes;
  std::vector<float> leaves;
};

struct Stage {
  std::vector<Tree> trees;
  float threshold;
};

std::vector<Stage> load_cascade() {
  const cv::FileStorage file(idlens_head_cascade, cv::FileStorage::READ | cv::FileStorage::MEMORY);
  std::vector<std::vector<WeightedBox>> features;
  for (const cv::FileNode& feature : file["cascade"]["features"]) {
    features.emplace_back();
    for (const cv::FileNode& box : feature["rects"])
      features.back().push_back({{int{box[0]}, int{box[1]}, int{box[2]}, int{box[3]}}, float{box[4]}});
  }
  std::vector<Stage> stages;
  for (const cv::FileNode& stage : file["cascade"]["stages"]) {
    stages.push_back({{}, float{stage["stageThreshold"]}});
    for (const cv::FileNode& classifier : stage["weakClassifiers"]) {
      Tree& tree = stages.back().trees.emplace_back();
      classifier["leafValues"] >> tree.leaves;
      const cv::FileNode numbers = classifier["internalNodes"];
      for (int i = 0; i < static_cast<int>(numbers.size()); i += 4)
        tree.nodes.push_back({features.at(int{numbers[i + 2]}),
                              float{numbers[i + 3]},
                              {int{numbers[i]}, int{numbers[i + 1]}}});
    }
  }
  return stages;
}

template <typename Sum>
Sum sum_in(const cv::Mat_<Sum>& integral, cv::Rect box) {
  return integral(box.br()) - integral(box.y, box.br().x) - integral(box.br().y, box.x) + integral(box.tl());
}

bool is_head(const std::vector<Stage>& cascade, const cv::Mat1i& sums, const cv::Mat1d& squares,
             cv::Point corner) {
  // The cascade was trained on features divided by the deviation and area of the window less its border.
  const cv::Rect inner(corner.x + 1, corner.y + 1, kWindow - 2, kWindow - 2);
  const double total = sum_in(sums, inner);
  const auto contrast = static_cast<float>(std::sqrt(inner.area() * sum_in(squares, inner) - total * total));
  if (contrast < kLeastDeviation * inner.area()) return false;
  return std::ranges::all_of(cascade, [&](const Stage& stage) {
    float score = 0;
    for (const Tree& tree : stage.trees) {
      int index = 0;
      do {
        const Node& node = tree.nodes[index];
        float value = 0;
        for (const auto& [box, weight] : node.feature) value += weight * sum_in(sums, box + corner);
        index = node.next[value < node.threshold * contrast ? 0 : 1];
      } while (index > 0);
      score += tree.leaves[-index];
    }
    return score >= stage.threshold;
  });
}

/// Into the mean of the head that it overlaps, or as a new one.
void add_vote(std::vector<Head>& heads, cv::Rect2f box) {
  const auto same = std::ranges::find_if(
      heads, [&](const Head& head) { return (head.box & box).area() > 0.5F * (head.box | box).area(); });
  if (same == heads.end()) return heads.push_back({box, 1});
  const float share = 1.F / ++same->votes;
  const float side = std::lerp(same->box.width, box.width, share);
  same->box = {same->box.tl() + (box.tl() - same->box.tl()) * share, cv::Size2f(side, side)};
}

}  // namespace

std::vector<Head> find_heads(const cv::Mat1b& image, float smallest) {
  static const std::vector<Stage> cascade = load_cascade();
  std::vector<Head> heads;
  for (float side = smallest; side <= std::min(image.cols, image.rows); side *= kScaleStep) {
    const float scale = side / kWindow;
    cv::Mat1b shrunk;
    cv::resize(image, shrunk, {}, 1 / scale, 1 / scale, cv::INTER_AREA);
    cv::Mat1i sums;
    cv::Mat1d squares;
    cv::integral(shrunk, sums, squares, CV_32S, CV_64F);
    for (cv::Point corner; corner.y + kWindow <= shrunk.rows; ++corner.y) {
      // Every other window is enough, since a head shows in dozens.
      for (corner.x = corner.y % 2; corner.x + kWindow <= shrunk.cols; corner.x += 2) {
        if (is_head(cascade, sums, squares, corner))
          add_vote(heads, {corner.x * scale, corner.y * scale, side, side});
      }
    }
  }
  return heads;
}

}  // namespace idlens::ocr
