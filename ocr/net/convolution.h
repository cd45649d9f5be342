// The one operation that our networks are made of.
#pragma once

#include <cstddef>
#include <cstdint>

namespace idlens::ocr {

enum class Activation : std::int32_t { kLinear, kRelu, kResidual };

/// A layer's header, as the weights file stores it.
struct LayerShape {
  std::int32_t kernel_height, kernel_width, inputs, outputs;
  std::int32_t stride_y, stride_x, dilation_y, dilation_x, padding_y, padding_x;
  Activation activation;
};

struct Layer {
  LayerShape shape;
  const float* weights;  ///< [kernel row][kernel column][input][output]
  const float* bias;
};

/// Rows of pixels with interleaved channels. It owns nothing.
struct FeatureMap {
  float* origin;
  int height;
  int width;
  std::ptrdiff_t row_step;  ///< In floats.
};

/// The layer's padding around `input` must exist and be zero. `outputs` must be a multiple of 16.
void convolve(const Layer& layer, const FeatureMap& input, const FeatureMap& output);

}  // namespace idlens::ocr
