// A network's logits to probabilities.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace idlens::ocr {

inline float sigmoid(float logit) { return 1 / (1 + std::exp(-logit)); }

/// A logit that is more than `reach` below the greatest gives zero, which saves its exponential.
template <std::size_t kSize>
std::array<float, kSize> softmax(std::array<float, kSize> logits, float reach) {
  const float peak = std::ranges::max(logits);
  float total = 0;
  for (float& value : logits) total += value = value > peak - reach ? std::exp(value - peak) : 0;
  for (float& value : logits) value /= total;
  return logits;
}

}  // namespace idlens::ocr
