// Highway compiles this file once for each instruction set, and picks the best at run time.
#include "ocr/net/convolution.h"

#include <algorithm>

// Vectors whose size is unknown at compile time cannot be kept in arrays.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ocr/net/convolution.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace idlens::ocr::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<float, 16>;
constexpr int kLanes = hn::MaxLanes(Tag());
/// With two vectors a pixel, the sums of this many pixels just fit the registers.
constexpr int kBlockPixels = kLanes == 16 ? 12 : 6;

template <int kPixels, int kVectors>
HWY_NOINLINE void convolve_block(const Layer& layer, const FeatureMap& input, const FeatureMap& output, int y,
                                 int x, int channel) {
  const Tag tag;
  const LayerShape& shape = layer.shape;
  const std::ptrdiff_t inputs = shape.inputs;
  const std::ptrdiff_t outputs = shape.outputs;
  const std::ptrdiff_t pixel_step = shape.stride_x * inputs;
  const float* centre = input.origin + y * shape.stride_y * input.row_step + x * pixel_step;
  const float* corner = centre - shape.padding_y * input.row_step - shape.padding_x * inputs;
  // Without dilation a kernel row is one run of memory.
  const int runs = shape.dilation_x == 1 ? 1 : shape.kernel_width;
  const std::ptrdiff_t run_length = shape.kernel_width / runs * inputs;

  hn::Vec<Tag> sums[kPixels][kVectors];
#pragma GCC unroll 16
  for (int p = 0; p < kPixels; ++p) {
    for (int v = 0; v < kVectors; ++v) sums[p][v] = hn::LoadU(tag, layer.bias + channel + v * kLanes);
  }
  const float* weights = layer.weights + channel;
  for (int row = 0; row < shape.kernel_height; ++row) {
    for (int run = 0; run < runs; ++run) {
      const float* value = corner + row * shape.dilation_y * input.row_step + run * shape.dilation_x * inputs;
      for (const float* end = value + run_length; value != end; ++value, weights += outputs) {
        hn::Vec<Tag> factors[kVectors];
        for (int v = 0; v < kVectors; ++v) factors[v] = hn::LoadU(tag, weights + v * kLanes);
#pragma GCC unroll 16
        for (int p = 0; p < kPixels; ++p) {
          const auto pixel = hn::Set(tag, value[p * pixel_step]);
          for (int v = 0; v < kVectors; ++v) sums[p][v] = hn::MulAdd(pixel, factors[v], sums[p][v]);
        }
      }
    }
  }

  const Activation activation = shape.activation;
  float* target = output.origin + y * output.row_step + x * outputs + channel;
#pragma GCC unroll 16
  for (int p = 0; p < kPixels; ++p) {
    for (int v = 0; v < kVectors; ++v) {
      auto result = activation == Activation::kLinear ? sums[p][v] : hn::Max(sums[p][v], hn::Zero(tag));
      if (activation == Activation::kResidual) {
        result = hn::Add(result, hn::LoadU(tag, centre + p * pixel_step + channel + v * kLanes));
      }
      hn::StoreU(result, tag, target + p * outputs + v * kLanes);
    }
  }
}

template <int kPixels>
void convolve_rows(const Layer& layer, const FeatureMap& input, const FeatureMap& output) {
  for (int y = 0; y < output.height; ++y) {
    for (int channel = 0; channel < layer.shape.outputs; channel += 2 * kLanes) {
      const bool pair = channel + 2 * kLanes <= layer.shape.outputs;
      const auto block = pair ? convolve_block<kPixels, 2> : convolve_block<kPixels, 1>;
      // The last block steps back and overlaps the one before.
      for (int x = 0; x < output.width; x += kPixels) {
        block(layer, input, output, y, std::min(x, output.width - kPixels), channel);
      }
    }
  }
}

}  // namespace

void convolve_map(const Layer& layer, const FeatureMap& input, const FeatureMap& output) {
  (output.width >= kBlockPixels ? convolve_rows<kBlockPixels> : convolve_rows<1>)(layer, input, output);
}

}  // namespace idlens::ocr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace idlens::ocr {

HWY_EXPORT(convolve_map);

void convolve(const Layer& layer, const FeatureMap& input, const FeatureMap& output) {
  HWY_DYNAMIC_DISPATCH(convolve_map)(layer, input, output);
}

}  // namespace idlens::ocr
#endif
