#include "ocr/print/labels.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "mrz/transliteration.h"
#include "ocr/embed.h"

IDLENS_EMBED(char, idlens_labels, IDLENS_SOURCE_DIR "/ocr/print/labels.tsv");

namespace idlens::ocr {
namespace {

constexpr int kAlphabet = 26;
constexpr float kWorthOfALetter = 2;
constexpr float kMostCostOfAStep = 5;
/// A match that falls this far behind is given up.
constexpr float kSlack = 3.5F;
constexpr float kAmpleEvidence = 11;

/// A tree of every phrase's letters. Node 0 is the root.
struct Node {
  int letter = 0;
  int depth = 0;
  std::vector<int> children;
  std::string meaning;  ///< Set where a phrase ends.
};

void add_phrase(std::vector<Node>& tree, const std::string& phrase, const std::string& meaning) {
  int at = 0;
  for (const char character : mrz::fold_to_ascii(phrase)) {
    if (!mrz::is_letter(character)) continue;
    const int letter = character - 'A';
    const auto known =
        std::ranges::find(tree[at].children, letter, [&](int child) { return tree[child].letter; });
    if (known != tree[at].children.end()) {
      at = *known;
      continue;
    }
    tree[at].children.push_back(static_cast<int>(tree.size()));
    tree.push_back({letter, tree[at].depth + 1});
    at = static_cast<int>(tree.size()) - 1;
  }
  tree[at].meaning = meaning;
}

const std::vector<Node>& phrase_tree() {
  static const std::vector<Node> tree = [] {
    std::vector<Node> nodes(1);
    std::istringstream table(idlens_labels);
    for (std::string row; std::getline(table, row);) {
      if (row.starts_with('#')) continue;
      std::istringstream phrases(row.substr(row.rfind('\t') + 1));
      for (std::string phrase; std::getline(phrases, phrase, ';');)
        add_phrase(nodes, phrase, row.substr(0, row.find('\t')));
    }
    return nodes;
  }();
  return tree;
}

/// Its place in a Step, found at compile time.
struct Sign {
  consteval Sign(char32_t sign) : index(kSigns.find(sign)) {}  // NOLINT(google-explicit-constructor)
  std::size_t index;
};

/// What each letter, and no letter, loses to the likeliest sign of a step. Punctuation counts as no letter.
struct Costs {
  std::array<float, kAlphabet> letters{};
  float none = 0;

  explicit Costs(const Step& step) {
    const auto share = [&](Sign sign) { return step.signs[sign.index]; };
    std::copy_n(step.signs.begin() + kSigns.find('a'), kAlphabet, letters.begin());
    letters['i' - 'a'] += share('l') / 4;
    letters['l' - 'a'] += share('i') / 4 + share(U'ł');
    letters['o' - 'a'] += share('0') / 2 + share(U'ø') + share(U'°');
    letters['d' - 'a'] += share(U'đ');
    static constexpr Sign kNoLetter[] = {'_', ' ', '.', ',', '-', '/', '(', ')', ':', '\'', U'°'};
    for (const Sign sign : kNoLetter) none += share(sign);
    const float best = std::max(none, std::ranges::max(step.signs));
    const auto cost = [&](float value) {
      return value < 0.005F * best ? kMostCostOfAStep
                                   : std::clamp(std::log(best / value), 0.F, kMostCostOfAStep);
    };
    std::ranges::transform(letters, letters.begin(), cost);
    none = cost(none);
  }
};

struct Match {
  int node;
  int first_step;
  int last_step;
  float cost;
};

bool has_letter_near(const LineText& text, int from_step, int to_step) {
  return std::ranges::any_of(text.letters, [&](const Letter& letter) {
    return letter.is_alphabetic() && letter.step >= from_step && letter.step <= to_step;
  });
}

/// A short phrase must be read well, and be a word of its own.
bool is_credible(const LabelHit& hit, int letters, const LineText& text) {
  const float steps_a_letter = (hit.last_step - hit.first_step) / (letters - 1.F);
  if (steps_a_letter < 3 || steps_a_letter > 11) return false;
  if (hit.evidence >= kAmpleEvidence && letters > 9) return true;
  const auto is_in_word = [&](int step, int way) {
    const auto next = std::ranges::find_if(
        text.letters, [&](const Letter& letter) { return letter.step > step + (way > 0 ? 2 : -3); });
    if (way > 0) return next != text.letters.end() && next->is_alphabetic();
    return next != text.letters.begin() && std::prev(next)->is_alphabetic();
  };
  const int ragged = (is_in_word(hit.first_step, -1) ? 1 : 0) + (is_in_word(hit.last_step, 1) ? 1 : 0);
  return hit.evidence - 4 * ragged >= std::min(7.F, 1.6F * letters) && (ragged == 0 || letters > 6);
}

/// Follows every phrase from every step at once, keeping the cheapest way to each node.
std::vector<LabelHit> find_matches(const LineText& text) {
  const std::vector<Node>& tree = phrase_tree();
  std::vector<LabelHit> hits;
  std::vector<Match> alive;
  std::vector<Match> next;
  std::vector<int> slot_of(tree.size(), -1);
  const auto offer = [&](const Match& match) {
    if (match.cost > kSlack + 0.6F * kWorthOfALetter * (tree[match.node].depth - 1)) return;
    int& slot = slot_of[match.node];
    if (slot < 0) {
      slot = static_cast<int>(next.size());
      next.push_back(match);
    } else if (match.cost < next[slot].cost) {
      next[slot] = match;
    }
  };
  for (int step = 0; step < std::ssize(text.steps); ++step) {
    const Costs costs(text.steps[step]);
    alive.push_back({0, step, step - 2, 0});
    for (const Match& match : alive) {
      const Node& node = tree[match.node];
      const int waited = step - match.last_step;
      if (node.depth > 0 && waited < 24) {
        const float stay = waited < 5 ? std::min(costs.none, costs.letters[node.letter]) : costs.none;
        offer({match.node, match.first_step, match.last_step, match.cost + stay});
      }
      if (waited < 2) continue;
      for (const int child : node.children) {
        const Node& reached = tree[child];
        const float cost = match.cost + costs.letters[reached.letter];
        offer({child, match.first_step, step, cost});
        if (reached.meaning.empty()) continue;
        const LabelHit hit{reached.meaning, match.first_step, step, kWorthOfALetter * reached.depth - cost,
                           cost / reached.depth};
        if (hit.evidence > 4 && is_credible(hit, reached.depth, text)) hits.push_back(hit);
      }
    }
    for (const Match& match : next) slot_of[match.node] = -1;
    alive.swap(next);
    next.clear();
  }
  return hits;
}

}  // namespace

std::vector<LabelHit> spot_labels(const LineText& text) {
  std::vector<LabelHit> matches = find_matches(text);
  std::ranges::stable_sort(matches, std::greater(), &LabelHit::evidence);
  std::vector<LabelHit> hits;
  for (const LabelHit& match : matches) {
    const auto overlaps = [&](const LabelHit& hit) {
      return hit.first_step <= match.last_step && match.first_step <= hit.last_step;
    };
    if (has_letter_near(text, match.first_step, match.last_step) && std::ranges::none_of(hits, overlaps))
      hits.push_back(match);
  }
  std::ranges::sort(hits, {}, &LabelHit::first_step);
  return hits;
}

}  // namespace idlens::ocr
