// A layer's weights in 16-bit integers, which processors multiply twice as fast as floats.
#pragma once

#include <cstdint>
#include <vector>

namespace idlens::ocr {

/// What passes between layers, in 256ths.
using Feature = std::int16_t;
inline constexpr float kFeatureScale = 256;

/// A layer has a multiple of this many outputs.
inline constexpr int kGroup = 16;

enum class Activation : std::int32_t { kLinear, kRelu, kResidual };

/// A layer's header, as the weights file stores it.
struct LayerShape {
  std::int32_t kernel_height, kernel_width, inputs, outputs;
  std::int32_t stride_y, stride_x, dilation_y, dilation_x, padding_y, padding_x;
  Activation activation;

  /// A kernel row is read in runs of memory: one run, unless it is dilated.
  [[nodiscard]] int runs() const { return dilation_x == 1 ? 1 : kernel_width; }
  [[nodiscard]] int run_length() const { return kernel_width / runs() * inputs; }
  [[nodiscard]] int pairs_in_run() const { return (run_length() + 1) / 2; }
  [[nodiscard]] int pairs() const { return kernel_height * runs() * pairs_in_run(); }
  [[nodiscard]] int weight_count() const { return kernel_height * kernel_width * inputs * outputs; }
};

struct Layer {
  /// `exact` is [kernel row][kernel column][input][output], and then a bias for each output.
  Layer(const LayerShape& layer_shape, const float* exact);

  LayerShape shape;
  /// [group][kernel row][run][pair][output in the group][2], which is the order that they are read in. An odd
  /// run ends in a zero.
  std::vector<std::int16_t> weights;
  std::vector<float> scales;  ///< From an output's sum to a Feature.
  std::vector<float> biases;  ///< As Features.
};

}  // namespace idlens::ocr
