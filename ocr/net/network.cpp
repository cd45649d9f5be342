#include "ocr/net/network.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace idlens::ocr {
namespace {

int output_length(int input, int kernel, int stride, int dilation, int padding) {
  return (input + 2 * padding - dilation * (kernel - 1) - 1) / stride + 1;
}

/// Lays a map out in the buffer, with the border of zeros that the layer which reads it needs.
FeatureMap padded_map(cv::Mat1s& buffer, cv::Size size, const LayerShape& reader) {
  const std::ptrdiff_t side = reader.padding_x * reader.inputs;
  const std::ptrdiff_t row_step = size.width * reader.inputs + 2 * side;
  const std::ptrdiff_t border = reader.padding_y * row_step + side;
  const std::ptrdiff_t total = (size.height + 2 * reader.padding_y) * row_step;
  if (buffer.cols <= total) buffer.create(1, static_cast<int>(total) + 1);

  Feature* start = buffer[0];
  std::fill_n(start, border, 0);
  for (int y = 1; y < size.height; ++y) std::fill_n(start + border + y * row_step - 2 * side, 2 * side, 0);
  std::fill_n(start + total - border, border + 1, 0);
  return {start + border, size.height, size.width, row_step};
}

}  // namespace

Network::Network(const void* weights) {
  const auto* cursor = static_cast<const float*>(weights);
  std::int32_t count = 0;
  std::memcpy(&count, cursor++, sizeof count);
  while (std::ssize(layers_) < count) {
    LayerShape shape{};
    std::memcpy(&shape, cursor, sizeof shape);
    cursor += sizeof shape / sizeof *cursor;
    layers_.emplace_back(shape, cursor);
    cursor += shape.weight_count() + shape.outputs;
  }
}

cv::Mat Network::run(const cv::Mat1f& image) const {
  // Kept between calls, since fresh pages cost as much as the arithmetic. Callers bound the image's size.
  thread_local std::array<cv::Mat1s, 2> buffers;
  FeatureMap input = padded_map(buffers[0], image.size(), layers_.front().shape);
  image.convertTo(cv::Mat1s(image.rows, image.cols, input.origin, input.row_step * sizeof(Feature)), CV_16S,
                  kFeatureScale);

  cv::Mat result;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const LayerShape& s = layers_[i].shape;
    const cv::Size size(output_length(input.width, s.kernel_width, s.stride_x, s.dilation_x, s.padding_x),
                        output_length(input.height, s.kernel_height, s.stride_y, s.dilation_y, s.padding_y));
    const bool is_last = i + 1 == layers_.size();
    if (is_last) result.create(size, CV_16SC(s.outputs));
    const FeatureMap output =
        is_last ? FeatureMap{result.ptr<Feature>(), size.height, size.width, size.width * s.outputs}
                : padded_map(buffers[(i + 1) % 2], size, layers_[i + 1].shape);
    convolve(layers_[i], input, output);
    input = output;
  }
  result.convertTo(result, CV_32F, 1 / kFeatureScale);
  return result;
}

}  // namespace idlens::ocr
