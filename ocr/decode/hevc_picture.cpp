#include "ocr/decode/hevc_picture.h"

#include <libde265/de265.h>

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "ocr/decode/codecs.h"
#include "ocr/decode/hevc_units.h"
#include "ocr/decode/pixels.h"

namespace idlens::ocr {
namespace {

/// It borrows the image's memory.
cv::Mat plane_of(const de265_image* image, int channel) {
  int stride = 0;
  const std::uint8_t* data = de265_get_image_plane(image, channel, &stride);
  require_intact(data != nullptr);
  return {de265_get_image_height(image, channel), de265_get_image_width(image, channel),
          de265_get_bits_per_pixel(image, channel) > 8 ? CV_16U : CV_8U, const_cast<std::uint8_t*>(data),
          static_cast<std::size_t>(stride)};
}

/// Converts a part of a plane to eight bits of full range, at the size of `target`.
void copy_plane(const de265_image* image, int channel, cv::Rect part, bool is_full_range, cv::Mat target) {
  const cv::Mat plane = plane_of(image, channel);
  // Colour may have half as many samples across, and half as many down.
  const int across = plane.cols < de265_get_image_width(image, 0) ? 2 : 1;
  const int down = plane.rows < de265_get_image_height(image, 0) ? 2 : 1;
  const cv::Rect samples(0, part.y / down, (part.width + across - 1) / across,
                         (part.height + down - 1) / down);
  require_intact((samples & cv::Rect({}, plane.size())) == samples);

  const double stretch = is_full_range ? 1 : 255.0 / (channel == 0 ? 219 : 224);
  const double shift = channel == 0 ? (is_full_range ? 0 : -16 * stretch) : 128 * (1 - stretch);
  cv::Mat converted = samples.size() == target.size() ? target : cv::Mat();
  plane(samples).convertTo(converted, CV_8U,
                           std::ldexp(stretch, 8 - de265_get_bits_per_pixel(image, channel)), shift);
  if (converted.data != target.data) cv::resize(converted, target, target.size());
}

/// From the three planes and a constant to red, green and blue.
cv::Matx34f to_rgb(int matrix) {
  if (matrix == 0) return {0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 0};
  // The shares of red and blue in brightness, by BT.709, BT.2020 and BT.601.
  const auto [red, blue] = matrix == 1   ? std::pair(0.2126F, 0.0722F)
                           : matrix == 9 ? std::pair(0.2627F, 0.0593F)
                                         : std::pair(0.299F, 0.114F);
  const float r = 2 * (1 - red);
  const float b = 2 * (1 - blue);
  const float green = 1 - red - blue;
  return cv::Matx33f(1, 0, r, 1, -b * blue / green, -r * red / green, 1, b, 0) *
         cv::Matx34f(1, 0, 0, 0, 0, 1, 0, -128, 0, 0, 1, -128);
}

}  // namespace

HevcPicture::HevcPicture(const HeicItem& item, TimeAllowance& time) {
  // Without this, libde265 would build its tables again for each picture.
  [[maybe_unused]] static const de265_error initialised = de265_init();
  void* decoder = de265_new_decoder();
  if (decoder == nullptr) throw std::bad_alloc();
  decoder_.reset(decoder, de265_free_decoder);
  // This last filter would need a second copy of the picture, and changes it by less than a level on average.
  de265_set_parameter_bool(decoder, DE265_DECODER_PARAM_DISABLE_SAO, 1);
  time.spend_on([&] {
    for_each_hevc_unit(item, [&](std::string_view unit) {
      require_intact(de265_push_NAL(decoder, unit.data(), static_cast<int>(unit.size()), 0, nullptr) ==
                     DE265_OK);
    });
    return de265_flush_data(decoder);
  });
  for (int more = 1; image_ == nullptr; image_ = de265_peek_next_picture(decoder)) {
    require_intact(more != 0 && time.spend_on([&] { return de265_decode(decoder, &more); }) == DE265_OK);
  }
  const cv::Size surplus = plane_of(image_, 0).size() - item.size();
  require_intact(std::max(surplus.width, surplus.height) < kLargestHevcBlock);
}

ColourCoding HevcPicture::coding() const {
  return {de265_get_image_matrix_coefficients(image_), de265_get_image_full_range_flag(image_) != 0};
}

void HevcPicture::copy_rows(int top, ColourCoding coding, cv::Mat pixels) const {
  const cv::Rect part({0, top}, pixels.size());
  if (pixels.channels() == 1) return copy_plane(image_, 0, part, coding.is_full_range, pixels);
  std::vector<cv::Mat> planes;
  for (int channel = 0; channel < (de265_get_chroma_format(image_) == de265_chroma_mono ? 1 : 3); ++channel)
    copy_plane(image_, channel, part, coding.is_full_range, planes.emplace_back(pixels.size(), CV_8U));
  if (planes.size() == 1) return copy_pixels(planes.front(), pixels);
  cv::Mat samples;
  cv::merge(planes, samples);
  cv::transform(samples, pixels, to_rgb(coding.matrix));
}

}  // namespace idlens::ocr
