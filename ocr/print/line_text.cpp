#include "ocr/print/line_text.h"

#include <algorithm>
#include <numeric>
#include <opencv2/core.hpp>

#include "ocr/geometry.h"
#include "ocr/net/contrast.h"
#include "ocr/net/models.h"
#include "ocr/net/probability.h"
#include "ocr/print/decode_steps.h"

namespace idlens::ocr {
namespace {

/// A capital's height in the strip, and what the same length along the line becomes.
const cv::Size2f kStripCap(16, 14);
constexpr float kStripHeight = 24;
constexpr int kStepWidth = 2;
constexpr int kStepsInColumn = 2;
/// Beyond each end of the line, in capitals. The wider is for a word whose end the finder missed.
constexpr float kRoom = 1.25F;
constexpr float kWideRoom = 4.25F;
/// Within this many capitals of the strip's edge, only part of a letter is seen.
constexpr float kFringe = 0.4F;

/// Another way to cut the same line: higher or lower by a share of a capital, and taller or shorter.
struct Cut {
  float drop;
  float zoom;
};
constexpr Cut kOtherCuts[] = {{-0.06F, 0.94F}, {0.04F, 1.07F}};

template <std::size_t kSize>
void blend_softmax(const std::array<float, kSize>& logits, float share, std::array<float, kSize>& means) {
  constexpr float kReach = 12;
  std::ranges::transform(means, softmax(logits, kReach), means.begin(),
                         [&](float mean, float seen) { return mean + (seen - mean) * share; });
}

/// Drops what the room at the ends took in from neighbours, but keeps the rest of a word.
void trim_to_line(std::vector<Letter>& letters, float line_length, float cap) {
  const auto is_space = [](const Letter& letter) { return letter.sign == ' '; };
  const auto after = std::ranges::find_if(
      letters, [&](const Letter& letter) { return is_space(letter) && letter.x > line_length - 0.3F * cap; });
  letters.erase(after, letters.end());
  const auto before = std::find_if(letters.rbegin(), letters.rend(), [&](const Letter& letter) {
    return is_space(letter) && letter.x < 0.3F * cap;
  });
  letters.erase(letters.begin(), before.base());
  // Marks in the background, well clear of the last letter, are not more of its word.
  const auto is_apart = [&](const Letter& a, const Letter& b) {
    return std::abs(b.x - a.x) > 1.6F * cap && (b.x > a.x ? b.x > line_length : b.x < 0);
  };
  if (const auto last = std::ranges::adjacent_find(letters, is_apart); last != letters.end())
    letters.erase(last + 1, letters.end());
  if (const auto first = std::adjacent_find(letters.rbegin(), letters.rend(), is_apart);
      first != letters.rend()) {
    letters.erase(letters.begin(), first.base() - 1);
  }
}

float ink_of(const cv::Mat1b& strip) {
  const cv::Mat1b middle = strip.rowRange(6, 18);
  std::array<int, 256> no_lighter{};
  for (const std::uint8_t pixel : std::span(middle.data, middle.total())) ++no_lighter[pixel];
  std::partial_sum(no_lighter.begin(), no_lighter.end(), no_lighter.begin());
  const auto level = [&](float share) {
    return static_cast<float>(std::ranges::upper_bound(no_lighter, middle.total() * share) -
                              no_lighter.begin());
  };
  return 1 - level(0.05F) / (level(0.85F) + 1);
}

cv::Mat1b cut_strip(const Pyramid& pyramid, const PageFrame& frame, const Line& line, float room, Cut cut) {
  const cv::Point2f shift = quarter_turn(line.direction()) * (cut.drop * line.cap);
  const cv::Size2f cap(kStripCap.width, kStripCap.height * cut.zoom);
  return cut_line(pyramid, frame, {line.start + shift, line.end + shift, line.cap}, cap,
                  {room, kStripHeight / 2 / cap.height});
}

/// Moves the steps towards what the network sees in the strip, by this share of the way.
void blend_in(const cv::Mat1b& strip, float share, std::vector<Step>& steps) {
  const cv::Mat map = scribe_network().run(level_contrast(strip, {33, 23}));
  steps.resize(map.cols * kStepsInColumn);
  for (int at = 0; at < std::ssize(steps); ++at) {
    const Step& logits = map.ptr<Step>(0, at / kStepsInColumn)[at % kStepsInColumn];
    blend_softmax(logits.signs, share, steps[at].signs);
    blend_softmax(logits.marks, share, steps[at].marks);
    steps[at].is_capital = std::lerp(steps[at].is_capital, sigmoid(logits.is_capital), share);
  }
}

void set_letters(LineText& text, float room) {
  const Line& line = text.line;
  const float half = line.length() / 2;
  text.letters = decode_steps(text.steps);
  for (Letter& letter : text.letters)
    letter.x = ((letter.step + 0.5F) * kStepWidth / kStripCap.width - room) * line.cap;
  trim_to_line(text.letters, 2 * half, line.cap);
  const auto is_beyond = [&](float capitals) {
    return [&, capitals](const Letter& letter) {
      return std::abs(letter.x - half) > half + capitals * line.cap;
    };
  };
  text.runs_on = std::ranges::any_of(text.letters, is_beyond(0.3F));
  std::erase_if(text.letters, is_beyond(room - kFringe));
}

}  // namespace

cv::Mat1b cut_line(const Pyramid& pyramid, const PageFrame& frame, const Line& line, cv::Size2f cap,
                   cv::Size2f room) {
  const cv::Point2f along = line.direction() * line.cap;
  const cv::Point2f down = quarter_turn(along);
  const cv::Size2f capitals(line.capitals() + 2 * room.width, 2 * room.height);
  const cv::Size size(cvRound(capitals.width * cap.width), cvRound(capitals.height * cap.height));
  const cv::Point2f corner = line.start - along * room.width - down * ((size.height - 1) / 2.F / cap.height);
  return frame.sample(pyramid, corner, along / cap.width, down / cap.height, size);
}

LineText read_line(const Pyramid& pyramid, const PageFrame& frame, const Line& line, float least_ink) {
  const cv::Mat1b strip = cut_strip(pyramid, frame, line, kRoom, {0, 1});
  LineText text{.line = line, .ink = ink_of(strip)};
  if (text.ink < least_ink) return text;
  blend_in(strip, 1, text.steps);
  set_letters(text, kRoom);
  return text;
}

void read_again(const Pyramid& pyramid, const PageFrame& frame, LineText& text) {
  const float room = text.runs_on ? kWideRoom : kRoom;
  if (text.runs_on) blend_in(cut_strip(pyramid, frame, text.line, room, {0, 1}), 1, text.steps);
  float cuts = 1;
  for (const Cut& cut : kOtherCuts)
    blend_in(cut_strip(pyramid, frame, text.line, room, cut), 1 / ++cuts, text.steps);
  set_letters(text, room);
}

}  // namespace idlens::ocr
