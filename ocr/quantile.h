// The value that a share of the others are below.
#pragma once

#include <algorithm>
#include <vector>

namespace idlens::ocr {

/// `share` must be under 1. Zero when there are no values.
template <typename Number>
Number quantile(std::vector<Number> values, float share) {
  if (values.empty()) return 0;
  const auto chosen = values.begin() + static_cast<std::ptrdiff_t>(share * values.size());
  std::ranges::nth_element(values, chosen);
  return *chosen;
}

template <typename Number>
Number median(std::vector<Number> values) {
  return quantile(std::move(values), 0.5F);
}

}  // namespace idlens::ocr
