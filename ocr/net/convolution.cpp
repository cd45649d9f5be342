// Highway compiles this file once for each instruction set, and picks the best at run time.
#include "ocr/net/convolution.h"

#include <algorithm>
#include <cstring>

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
using Tag = hn::CappedTag<std::int32_t, kGroup>;
using Sums = hn::Vec<Tag>;
constexpr int kLanes = hn::MaxLanes(Tag());
/// With two vectors a pixel, the sums of this many pixels just fit the registers.
constexpr int kBlockPixels = kLanes == 16 ? 12 : 6;

/// Each lane of `a` and `b` holds two 16-bit numbers. Adds both products to the lane's sum.
HWY_INLINE Sums add_pair_products(Sums a, Sums b, Sums sums) {
#if HWY_TARGET == HWY_SCALAR
  const auto low = [](Sums pair) { return static_cast<std::int16_t>(pair.raw); };
  return hn::Set(Tag(), sums.raw + low(a) * low(b) + (a.raw >> 16) * (b.raw >> 16));
#else
  const hn::Repartition<std::int16_t, Tag> halves;
  Sums others = hn::Zero(Tag());
  const Sums some = hn::ReorderWidenMulAccumulate(Tag(), hn::BitCast(halves, a), hn::BitCast(halves, b),
                                                  hn::Zero(Tag()), others);
  return hn::Add(sums, hn::RearrangeToOddPlusEven(some, others));
#endif
}

template <int kPixels, int kVectors>
HWY_NOINLINE void convolve_block(const Layer& layer, const FeatureMap& input, const FeatureMap& output, int y,
                                 int x, int channel) {
  const Tag tag;
  const LayerShape& shape = layer.shape;
  const std::ptrdiff_t inputs = shape.inputs;
  const std::ptrdiff_t outputs = shape.outputs;
  const std::ptrdiff_t pixel_step = shape.stride_x * inputs;
  const Feature* centre = input.origin + y * shape.stride_y * input.row_step + x * pixel_step;
  const Feature* corner = centre - shape.padding_y * input.row_step - shape.padding_x * inputs;
  const int runs = shape.runs();
  const std::ptrdiff_t run_length = 2 * shape.pairs_in_run();

  Sums sums[kPixels][kVectors];
#pragma GCC unroll 16
  for (int p = 0; p < kPixels; ++p) {
    for (int v = 0; v < kVectors; ++v) sums[p][v] = hn::Zero(tag);
  }
  const std::ptrdiff_t group_step = shape.pairs() * kGroup;
  const std::ptrdiff_t vector_step = kLanes == kGroup ? group_step : kLanes;
  const auto* weights = reinterpret_cast<const std::int32_t*>(layer.weights.data()) +
                        channel / kGroup * group_step + channel % kGroup;
  for (int row = 0; row < shape.kernel_height; ++row) {
    for (int run = 0; run < runs; ++run) {
      const Feature* value =
          corner + row * shape.dilation_y * input.row_step + run * shape.dilation_x * inputs;
      for (const Feature* end = value + run_length; value != end; value += 2, weights += kGroup) {
        Sums factors[kVectors];
        for (int v = 0; v < kVectors; ++v) factors[v] = hn::LoadU(tag, weights + v * vector_step);
#pragma GCC unroll 16
        for (int p = 0; p < kPixels; ++p) {
          std::int32_t pair = 0;
          std::memcpy(&pair, value + p * pixel_step, sizeof pair);
          for (int v = 0; v < kVectors; ++v)
            sums[p][v] = add_pair_products(hn::Set(tag, pair), factors[v], sums[p][v]);
        }
      }
    }
  }

  const hn::Rebind<float, Tag> reals;
  const hn::Rebind<Feature, Tag> features;
  const auto least = hn::Set(reals, shape.activation == Activation::kLinear ? INT16_MIN : 0);
  const bool is_residual = shape.activation == Activation::kResidual;
  Feature* target = output.origin + y * output.row_step + x * outputs;
#pragma GCC unroll 2
  for (int v = 0; v < kVectors; ++v, channel += kLanes) {
    const auto scale = hn::LoadU(reals, &layer.scales[channel]);
    const auto bias = hn::LoadU(reals, &layer.biases[channel]);
#pragma GCC unroll 16
    for (int p = 0; p < kPixels; ++p) {
      Sums result = hn::NearestInt(hn::Max(hn::MulAdd(hn::ConvertTo(reals, sums[p][v]), scale, bias), least));
      if (is_residual)
        result = hn::Add(result, hn::PromoteTo(tag, hn::LoadU(features, centre + p * pixel_step + channel)));
      hn::StoreU(hn::DemoteTo(features, result), features, target + p * outputs + channel);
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
