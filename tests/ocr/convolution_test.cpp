// The vectorised convolution against the textbook's, on every instruction set that this machine has.
#include "ocr/net/convolution.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <random>
#include <vector>

namespace idlens::ocr {
namespace {

float textbook(const LayerShape& s, const float* exact, const FeatureMap& input, int y, int x, int channel) {
  const auto at = [&](int row, int column) {
    return input.origin + row * input.row_step + column * s.inputs;
  };
  const float* weight = exact + channel;
  float sum = exact[s.weight_count() + channel] * kFeatureScale;
  for (int row = 0; row < s.kernel_height; ++row) {
    for (int column = 0; column < s.kernel_width; ++column) {
      const Feature* pixel = at(y * s.stride_y + row * s.dilation_y - s.padding_y,
                                x * s.stride_x + column * s.dilation_x - s.padding_x);
      for (int i = 0; i < s.inputs; ++i, weight += s.outputs) sum += pixel[i] * *weight;
    }
  }
  if (s.activation == Activation::kLinear) return sum;
  return std::max(sum, 0.F) +
         (s.activation == Activation::kResidual ? at(y * s.stride_y, x * s.stride_x)[channel] : 0);
}

void check_random_layer(std::mt19937& random) {
  const auto between = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  const auto noise = [&](int count) {
    std::vector<float> values(count);
    std::ranges::generate(values, [&] { return between(-100, 100) / 100.F; });
    return values;
  };
  const auto activation = static_cast<Activation>(between(0, 2));
  const int outputs = 16 * between(1, 3);
  const int inputs = activation == Activation::kResidual ? outputs : between(1, 5);
  const LayerShape shape{between(1, 3), between(1, 3), inputs,        outputs,
                         between(1, 2), between(1, 2), between(1, 2), between(1, 3),
                         between(0, 2), between(0, 2), activation};
  const int height = between(1, 2);
  const int width = between(1, 27);

  constexpr int kSide = 70;
  std::vector<Feature> pixels(12 * kSide * inputs);
  std::ranges::generate(pixels, [&] { return between(-256, 256); });
  const FeatureMap input{pixels.data() + 2 * (kSide + 1) * inputs, 8, kSide - 4, kSide * inputs};
  const std::vector<float> exact = noise(shape.weight_count() + outputs);
  const Layer layer(shape, exact.data());
  std::vector<Feature> result(height * width * outputs);
  convolve(layer, input, {result.data(), height, width, width * outputs});

  for (int i = 0; i < std::ssize(result); ++i) {
    ASSERT_NEAR(result[i],
                textbook(shape, exact.data(), input, i / outputs / width, i / outputs % width, i % outputs),
                0.08 * kFeatureScale);
  }
}

TEST(Convolution, SaturatesRatherThanWrapsRound) {
  const LayerShape shape{1, 1, 1536, 16, 1, 1, 1, 1, 0, 0, Activation::kLinear};
  std::vector<Feature> pixel(shape.inputs + 1, INT16_MAX);
  for (const float sign : {1.F, -1.F}) {
    const std::vector<float> exact(shape.weight_count() + shape.outputs, 0.1F * sign);
    std::vector<Feature> result(shape.outputs);
    convolve({shape, exact.data()}, {pixel.data(), 1, 1, 0}, {result.data(), 1, 1, 0});
    EXPECT_EQ(result.back(), sign > 0 ? INT16_MAX : INT16_MIN);
  }
}

TEST(Convolution, MatchesTheTextbook) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    std::mt19937 random(1);
    for (int round = 0; round < 40; ++round) check_random_layer(random);
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace idlens::ocr
