#include "ocr/print/phrases.h"

#include <algorithm>
#include <array>
#include <map>

#include "ocr/print/card_labels.h"
#include "ocr/print/labels.h"

namespace idlens::ocr {
namespace {

/// From one letter's centre to the next, in capitals, across the gap between two columns.
constexpr float kColumnGap = 2.5F;
constexpr std::array<std::string_view, 4> kTitles = {"passport", "id_card", "driver_license",
                                                     "residence_permit"};

Letters trimmed(Letters letters) {
  while (!letters.empty() && !letters.front().is_alphanumeric()) letters = letters.subspan(1);
  const auto may_end = [](const Letter& letter) {
    return letter.is_alphanumeric() || letter.sign == '.' || letter.sign == ')';
  };
  while (!letters.empty() && !may_end(letters.back())) letters = letters.first(letters.size() - 1);
  return letters;
}

std::size_t first_letter_from(Letters letters, int step) {
  return std::ranges::lower_bound(letters, step, {}, &Letter::step) - letters.begin();
}

/// The letter after the widest gap among these, and that gap in capitals.
std::pair<std::size_t, float> widest_gap(const LineText& text, std::size_t from, std::size_t to) {
  std::pair<std::size_t, float> widest{to, 0};
  const std::vector<Letter>& letters = text.letters;
  for (std::size_t at = std::max<std::size_t>(from, 2); at <= to && at < letters.size(); ++at) {
    if (letters[at - 1].sign != ' ' || letters[at].sign == '/' || letters[at - 2].sign == '/') continue;
    const float gap = (letters[at].x - letters[at - 2].x) / text.line.cap;
    if (gap > widest.second) widest = {at, gap};
  }
  return widest;
}

/// The letters [begin, end) of a line, and what the phrases found in them mean.
struct LabelRun {
  std::size_t begin;
  std::size_t end;
  std::map<std::string_view, float> evidence;
  bool is_plain = false;  ///< A short phrase that fits loosely may be any blurred word.

  [[nodiscard]] std::string_view meaning() const {
    // "Name" says least: in German it is the surname, and beside a translation it is what that says.
    const auto weight = [](const auto& entry) { return entry.first == "name" ? 1 : entry.second; };
    return std::ranges::max_element(evidence, {}, weight)->first;
  }
};

/// One label is the same thing said in several languages.
std::vector<LabelRun> group_hits(const LineText& text, std::span<const LabelHit> hits) {
  constexpr float kGapBetweenLabels = 1.9F;
  constexpr float kPlainEvidence = 13;
  std::vector<LabelRun> runs;
  for (const LabelHit& hit : hits) {
    const std::size_t begin = first_letter_from(text.letters, hit.first_step - 1);
    if (runs.empty()) {
      runs.push_back({0, 0});
    } else if (const auto [start, gap] = widest_gap(text, runs.back().end, begin);
               !runs.back().evidence.contains(hit.meaning)) {
      const bool both_are_plain =
          std::min(hit.evidence, runs.back().evidence.at(runs.back().meaning())) >= kPlainEvidence;
      if (gap > kGapBetweenLabels || (gap > 0 && (both_are_plain || runs.back().meaning() == "sex")))
        runs.push_back({start, 0});
    }
    runs.back().end = first_letter_from(text.letters, hit.last_step + 2);
    const float evidence = runs.back().evidence[hit.meaning] += hit.evidence;
    runs.back().is_plain = runs.back().is_plain || evidence > 10 || hit.misfit < 0.25F;
  }
  return runs;
}

/// Whether what follows a label on its line is its value, rather than one more translation.
bool is_inline_value(Letters rest) {
  const Letters value = trimmed(rest);
  const std::string text = skeleton(rest);
  if (!mrz::find_dates(text).empty()) return true;
  const std::string_view lead(text.data(), value.data() - rest.data());
  if (value.empty() || lead.find_first_of("/(") != std::string_view::npos || lead.empty()) return false;
  const bool is_bold = std::ranges::none_of(value, &Letter::is_small);
  return (is_bold || lead.find(':') != std::string_view::npos) && doubt_of(value) < 0.15F * value.size();
}

class Sorter {
 public:
  explicit Sorter(const PageText& text) : style_(text.values) {
    page_.value_cap = style_.cap;
    std::vector<std::vector<LabelHit>> hits;
    int large_labels = 0;
    int numbers = 0;
    for (const LineText& line : text.lines) {
      hits.push_back(spot_labels(line));
      for (const LabelHit& hit : hits.back()) note_title(hit);
      // In large print a label must be read well, or it is the start of a name.
      std::erase_if(hits.back(), [&](const LabelHit& hit) {
        return hit.meaning == "specimen" || (is_large(line) && hit.misfit > 0.35F);
      });
      large_labels += is_large(line) && !std::ranges::all_of(hits.back(), is_title) ? 1 : 0;
      numbers += skeleton(line.letters).starts_with("4a") || skeleton(line.letters).starts_with("4b") ? 1 : 0;
    }
    has_large_labels_ = large_labels >= 3;
    is_numbered_ = numbers > 0 || page_.kind == "driver_license";
    for (std::size_t index = 0; index < hits.size(); ++index) sort_line(text.lines[index], hits[index]);
    for (const Phrase& run : std::exchange(page_.values, {})) split_into_values(run);
    page_.labels.insert(page_.labels.end(), small_print_.begin(), small_print_.end());
    for (std::vector<Phrase>* list : {&page_.labels, &page_.values}) std::ranges::sort(*list, {}, &Phrase::y);
  }

  Phrases take() && { return std::move(page_); }

 private:
  [[nodiscard]] bool is_large(const LineText& text) const { return text.line.cap > 0.85F * style_.cap; }
  static bool is_title(const LabelHit& hit) { return std::ranges::count(kTitles, hit.meaning) > 0; }

  /// "PASSPORT OFFICE" is a value, and so is any large line in capitals where labels are small.
  [[nodiscard]] bool is_value_despite(const LineText& text, std::span<const LabelHit> hits) const {
    const std::string signs = skeleton(text.letters);
    if (!is_large(text) || signs.find_first_of(":/") != std::string::npos) return false;
    if (!std::ranges::all_of(hits, is_title))
      return !has_large_labels_ && std::ranges::none_of(text.letters, &Letter::is_small);
    return std::ranges::any_of(std::array{"office", "agency", "service", "cent", "auth"},
                               [&](const char* word) { return signs.find(word) != std::string::npos; });
  }

  void sort_line(const LineText& text, std::span<const LabelHit> hits) {
    if (text.ink < 0.25F * style_.ink) return;
    const Letters letters = text.letters;
    if (hits.empty() || is_value_despite(text, hits)) {
      add_card_fields(text, letters);
      return;
    }
    const std::vector<LabelRun> runs = group_hits(text, hits);
    for (std::size_t index = 0; index < runs.size(); ++index) {
      const LabelRun& run = runs[index];
      const std::size_t limit = index + 1 < runs.size() ? runs[index + 1].begin : letters.size();
      const Letters rest = letters.subspan(run.end, std::max(limit, run.end) - run.end);
      const bool has_value = text.line.cap > 0.7F * style_.cap && is_inline_value(rest);
      add_label(text, letters.subspan(run.begin, (has_value ? run.end : limit) - run.begin),
                run.is_plain ? run.meaning() : kUnknownLabel);
      if (has_value) add_card_fields(text, rest);
    }
  }

  void note_title(const LabelHit& hit) {
    page_.marked_specimen = page_.marked_specimen || (hit.meaning == "specimen" && hit.misfit < 0.3F);
    const auto* title = std::ranges::find(kTitles, hit.meaning);
    if (title != kTitles.end() && hit.evidence > title_evidence_) {
      title_evidence_ = hit.evidence;
      page_.kind = *title;
    }
  }

  void add_label(const LineText& text, Letters letters, std::string_view meaning) {
    if (!trimmed(letters).empty()) page_.labels.emplace_back(text, trimmed(letters)).meaning = meaning;
  }

  void add_card_fields(const LineText& text, Letters letters) {
    for (const CardPart& part : split_card_line(letters, text.line.cap, is_numbered_)) {
      if (!part.meaning.empty()) {
        add_label(text, part.letters, part.meaning);
      } else if (!trimmed(part.letters).empty()) {
        page_.values.emplace_back(text, trimmed(part.letters));
      }
    }
  }

  /// Whether a label above begins where this letter does.
  [[nodiscard]] bool starts_a_column(const Phrase& run, const Letter& letter) const {
    const float x = run.left + letter.x - run.letters.front().x;
    return std::ranges::any_of(page_.labels, [&](const Phrase& label) {
      const float drop = label.drop_to(run) / run.cap();
      return drop > 0.5F && drop < 2.6F && label.left > run.left + run.cap() &&
             std::abs(label.left - x) < 0.8F * run.cap();
    });
  }

  void split_into_values(const Phrase& run) {
    const std::vector<mrz::PrintedDate> dates = mrz::find_dates(run.text);
    auto date = dates.begin();
    std::size_t begin = 0;
    const auto cut_at = [&](std::size_t end) {
      add_value(run, run.letters.subspan(begin, end - begin), std::nullopt);
      begin = end;
    };
    for (std::size_t at = 0; at < run.letters.size(); ++at) {
      if (date != dates.end() && at == date->begin) {
        cut_at(at);
        add_value(run, run.letters.subspan(at, date->end - at), *date);
        begin = date++->end;
        at = begin - 1;
      } else if (at >= begin + 2 && run.text[at - 1] == ' ') {
        const float gap = (run.letters[at].x - run.letters[at - 2].x) / run.cap();
        if (gap > kColumnGap || starts_a_column(run, run.letters[at])) cut_at(at);
      }
    }
    cut_at(run.letters.size());
  }

  void add_value(const Phrase& run, Letters letters, const std::optional<mrz::PrintedDate>& date) {
    letters = trimmed(letters);
    const float size = run.cap() / style_.cap;
    if (letters.empty() || size > 2 || run.line->ink < 0.45F * style_.ink) return;
    const float doubt_a_letter = doubt_of(letters) / letters.size();
    const bool is_bold = std::ranges::none_of(letters, &Letter::is_small);
    const bool is_small_print = size < (is_bold ? 0.5F : 0.73F) || (size < 0.8F && doubt_a_letter > 0.1F);
    if (date || (!is_small_print && doubt_a_letter < 0.45F)) {
      page_.values.emplace_back(*run.line, letters).date = date;
    } else if (is_small_print && letters.size() > 3) {
      small_print_.emplace_back(*run.line, letters).meaning = kUnknownLabel;
    }
  }

  ValueStyle style_;
  Phrases page_;
  std::vector<Phrase> small_print_;
  float title_evidence_ = 9;
  bool has_large_labels_ = false;
  bool is_numbered_ = false;
};

}  // namespace

Phrase::Phrase(const LineText& of, Letters part) : line(&of), letters(part), text(skeleton(part)) {
  const cv::Point2f direction = of.line.direction();
  constexpr float kHalfALetter = 0.45F;
  left = of.line.start.x + direction.x * (part.front().x - kHalfALetter * cap());
  right = of.line.start.x + direction.x * (part.back().x + kHalfALetter * cap());
  y = of.line.start.y + direction.y * (part.front().x + part.back().x) / 2;
}

float Phrase::drop_to(const Phrase& other) const {
  // A short line's own slope says little.
  const cv::Point2f run = line->line.end - line->line.start + other.line->line.end - other.line->line.start;
  return other.y - y - run.y / run.x * (other.left + other.right - left - right) / 2;
}

bool Phrase::is_on_row_of(const Phrase& other) const {
  return std::abs(drop_to(other)) < 0.6F * std::max(cap(), other.cap());
}
bool Phrase::has_foreign_letters() const {
  return std::ranges::count(letters, kForeignSign, &Letter::sign) > 0;
}
int Phrase::digits() const { return static_cast<int>(std::ranges::count_if(letters, &Letter::is_digit)); }
int Phrase::alphabetics() const {
  return static_cast<int>(std::ranges::count_if(letters, &Letter::is_alphabetic));
}

Phrases find_phrases(const PageText& text) { return Sorter(text).take(); }

}  // namespace idlens::ocr
