#include "ocr/net/layer.h"

#include <algorithm>
#include <cmath>

namespace idlens::ocr {
namespace {

/// For each output, the factor that makes its weights as large as they can be while no sum overflows.
std::vector<float> widest_factors(const LayerShape& shape, const float* exact) {
  constexpr float kLargestWeight = 32767;
  // Times the largest Feature this is under 2^31, with room for rounding.
  constexpr float kLargestTotal = 64000;
  std::vector<float> totals(shape.outputs, 1e-9F);
  std::vector<float> peaks = totals;
  for (const float* row = exact; row != exact + shape.weight_count(); row += shape.outputs) {
    for (int output = 0; output < shape.outputs; ++output) {
      totals[output] += std::abs(row[output]);
      peaks[output] = std::max(peaks[output], std::abs(row[output]));
    }
  }
  std::ranges::transform(totals, peaks, totals.begin(), [](float total, float peak) {
    return std::min(kLargestTotal / total, kLargestWeight / peak);
  });
  return totals;
}

}  // namespace

Layer::Layer(const LayerShape& layer_shape, const float* exact)
    : shape(layer_shape), weights(2 * shape.pairs() * shape.outputs) {
  const std::vector<float> factors = widest_factors(shape, exact);
  for (int run = 0; run < shape.kernel_height * shape.runs(); ++run) {
    for (int input = 0; input < shape.run_length(); ++input, exact += shape.outputs) {
      const int pair = run * shape.pairs_in_run() + input / 2;
      for (int output = 0; output < shape.outputs; ++output) {
        const float weight = exact[output] * factors[output];
        const int place = (output / kGroup * shape.pairs() + pair) * kGroup + output % kGroup;
        weights[2 * place + input % 2] = static_cast<std::int16_t>(weight + std::copysign(0.5F, weight));
      }
    }
  }
  for (int output = 0; output < shape.outputs; ++output) {
    scales.push_back(1 / factors[output]);
    biases.push_back(exact[output] * kFeatureScale);
  }
}

}  // namespace idlens::ocr
