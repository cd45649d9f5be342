#include "ocr/barcode/unblur.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <opencv2/imgproc.hpp>

#include "ocr/barcode/symbol.h"

namespace idlens::ocr {
namespace {

constexpr int kRuns = 8;
constexpr int kLongestRun = 6;

/// How bright a white module looks: alone, at the end of a run, and inside one. Black is the negative.
struct Levels {
  float alone;
  float end;
  float inside;
};

/// Scaled so that the mean square over a symbol is 1.
Levels levels_of(float spill) {
  const float alone = 1 - 4 * spill;
  const float end = 1 - 2 * spill;
  // The weights are the shares of each kind among the modules of all codewords.
  const float scale = 1 / std::sqrt(0.21F * alone * alone + 0.52F * end * end + 0.27F);
  return {alone * scale, end * scale, scale};
}

/// A run's neighbours are always of the other colour, so each run's misfit stands alone.
void restore_codeword(const float* seen, const Levels& levels, std::uint8_t* restored) {
  struct Path {
    float misfit = 1e9F;
    int last_run = 1;
  };
  std::array<std::array<Path, kCodewordModules + 1>, kRuns + 1> paths;
  paths[0][0].misfit = 0;
  for (int run = 0; run < kRuns; ++run) {
    const auto misfit = [&](int module, float level) {
      const float difference = (run % 2 == 0 ? -seen[module] : seen[module]) - level;
      return difference * difference;
    };
    const int latest_end = kCodewordModules - (kRuns - 1 - run);
    for (int start = run; start < latest_end; ++start) {
      float opening = paths[run][start].misfit;
      for (int size = 1; size <= kLongestRun && start + size <= latest_end; ++size) {
        const int last = start + size - 1;
        const float total = opening + misfit(last, size == 1 ? levels.alone : levels.end);
        if (total < paths[run + 1][last + 1].misfit) paths[run + 1][last + 1] = {total, size};
        opening += misfit(last, size == 1 ? levels.end : levels.inside);
      }
    }
  }
  for (int run = kRuns, end = kCodewordModules; run > 0; --run) {
    const int size = paths[run][end].last_run;
    end -= size;
    std::fill_n(restored + end, size, run % 2 == 0 ? 255 : 0);
  }
}

}  // namespace

cv::Mat1b unblur(const cv::Mat1f& modules, float spill) {
  cv::Mat1f contrast;
  cv::blur(modules.mul(modules), contrast, {kCodewordModules, 15});
  cv::sqrt(contrast + 0.01, contrast);
  const cv::Mat1f even(modules / contrast);
  const Levels levels = levels_of(spill);
  cv::Mat1b restored(modules.size());
  for (int y = 0; y < even.rows; ++y) {
    for (int x = 0; x < even.cols; x += kCodewordModules)
      restore_codeword(&even(y, x), levels, &restored(y, x));
  }
  return restored;
}

}  // namespace idlens::ocr
