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
FeatureMap padded_map(cv::Mat1f& buffer, cv::Size size, const LayerShape& reader) {
  const std::ptrdiff_t side = reader.padding_x * reader.inputs;
  const std::ptrdiff_t row_step = size.width * reader.inputs + 2 * side;
  const std::ptrdiff_t border = reader.padding_y * row_step + side;
  const std::ptrdiff_t total = (size.height + 2 * reader.padding_y) * row_step;
  if (buffer.cols < total) buffer.create(1, static_cast<int>(total));

  float* start = buffer[0];
  std::fill_n(start, border, 0.F);
  for (int y = 1; y < size.height; ++y) std::fill_n(start + border + y * row_step - 2 * side, 2 * side, 0.F);
  std::fill_n(start + total - border, border, 0.F);
  return {start + border, size.height, size.width, row_step};
}

}  // namespace

Network::Network(const void* weights) {
  const auto* cursor = static_cast<const float*>(weights);
  std::int32_t count = 0;
  std::memcpy(&count, cursor++, sizeof count);
  layers_.resize(count);
  for (Layer& layer : layers_) {
    const LayerShape& shape = layer.shape;
    std::memcpy(&layer.shape, cursor, sizeof shape);
    layer.weights = cursor + sizeof shape / sizeof *cursor;
    layer.bias = layer.weights + shape.kernel_height * shape.kernel_width * shape.inputs * shape.outputs;
    cursor = layer.bias + shape.outputs;
  }
}

cv::Mat Network::run(const cv::Mat1f& image) const {
  // Kept between calls, since fresh pages cost as much as the arithmetic. Callers bound the image's size.
  thread_local std::array<cv::Mat1f, 2> buffers;
  FeatureMap input = padded_map(buffers[0], image.size(), layers_.front().shape);
  for (int y = 0; y < image.rows; ++y) std::copy_n(image[y], image.cols, input.origin + y * input.row_step);

  cv::Mat result;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const LayerShape& s = layers_[i].shape;
    const cv::Size size(output_length(input.width, s.kernel_width, s.stride_x, s.dilation_x, s.padding_x),
                        output_length(input.height, s.kernel_height, s.stride_y, s.dilation_y, s.padding_y));
    const bool is_last = i + 1 == layers_.size();
    if (is_last) result.create(size, CV_32FC(s.outputs));
    const FeatureMap output =
        is_last ? FeatureMap{result.ptr<float>(), size.height, size.width, size.width * s.outputs}
                : padded_map(buffers[(i + 1) % 2], size, layers_[i + 1].shape);
    convolve(layers_[i], input, output);
    input = output;
  }
  return result;
}

}  // namespace idlens::ocr
