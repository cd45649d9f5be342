// The one operation that our networks are made of.
#pragma once

#include <cstddef>

#include "ocr/net/layer.h"

namespace idlens::ocr {

/// Rows of pixels with interleaved channels. It owns nothing.
struct FeatureMap {
  Feature* origin;
  int height;
  int width;
  std::ptrdiff_t row_step;  ///< In Features.
};

/// The layer's padding around `input` must exist and be zero, and one Feature after it must be readable.
void convolve(const Layer& layer, const FeatureMap& input, const FeatureMap& output);

}  // namespace idlens::ocr
