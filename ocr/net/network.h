// A chain of convolutions over a grey image.
#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "ocr/net/convolution.h"

namespace idlens::ocr {

/// Immutable, so any number of threads may run one at once.
class Network {
 public:
  /// Takes the content of a weights file (models/README.md), which must be aligned for floats.
  explicit Network(const void* weights);

  /// Gives a float image with one channel for each output of the last layer.
  [[nodiscard]] cv::Mat run(const cv::Mat1f& image) const;

 private:
  std::vector<Layer> layers_;
};

}  // namespace idlens::ocr
