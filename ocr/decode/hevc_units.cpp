#include "ocr/decode/hevc_units.h"

#include "ocr/decode/big_endian.h"

namespace idlens::ocr {
namespace {

using namespace std::string_view_literals;

/// The kinds of unit below this one are slices of a picture.
constexpr int kFirstParameterSet = 32;
constexpr int kSequenceParameterSet = 33;
constexpr int kPictureParameterSet = 34;
/// Each has tables as large as a quarter of the picture. An item has one, which its data may repeat.
constexpr int kMostPictureParameterSets = 4;
/// The standard allows 600 slices.
constexpr int kMostUnits = 1000;
/// Some encoders pad a tiny picture further.
constexpr double kSpareBytes = 1 << 17;

/// The most significant bit first.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  std::int64_t take(int bits) {
    std::int64_t value = 0;
    for (; bits > 0; --bits, ++position_) {
      require_intact(position_ / 8 < bytes_.size());
      value = value << 1 | (bytes_[position_ / 8] >> (7 - position_ % 8) & 1);
    }
    return value;
  }

  std::int64_t take_golomb() {
    int zeros = 0;
    while (take(1) == 0) require_intact(++zeros < 32);
    return (std::int64_t{1} << zeros) - 1 + take(zeros);
  }

  void skip(std::size_t bits) { position_ += bits; }

 private:
  std::string_view bytes_;
  std::size_t position_ = 0;
};

/// What libde265 holds: the samples, and two bytes a pixel for its notes on them.
double decoder_bytes(cv::Size2d size, std::int64_t chroma_format, bool is_deep) {
  constexpr double kSamplesPerPixel[] = {1, 1.5, 2, 3};
  require_intact(chroma_format < std::ssize(kSamplesPerPixel));
  return size.area() * (kSamplesPerPixel[chroma_format] * (is_deep ? 2 : 1) + 2);
}

/// By a sequence parameter set (H.265, 7.3.2.2).
double bytes_asked_by(std::string_view unit) {
  std::string bytes(unit.substr(0, 256));
  for (std::size_t at = 0; (at = bytes.find("\0\0\3"sv, at)) != std::string::npos;) bytes.erase(at += 2, 1);
  BitReader bits(bytes);
  bits.skip(20);
  const std::int64_t sublayers = bits.take(3);
  bits.skip(97);
  std::size_t sublayer_bits = sublayers > 0 ? 2 * (8 - sublayers) : 0;
  for (int layer = 0; layer < sublayers; ++layer) {
    sublayer_bits += 88 * bits.take(1);
    sublayer_bits += 8 * bits.take(1);
  }
  bits.skip(sublayer_bits);
  bits.take_golomb();
  const std::int64_t chroma_format = bits.take_golomb();
  if (chroma_format == 3) bits.skip(1);
  const cv::Size2l size{bits.take_golomb(), bits.take_golomb()};
  for (std::int64_t margins = 4 * bits.take(1); margins > 0; --margins) bits.take_golomb();
  const std::int64_t more_luma_bits = bits.take_golomb();
  return decoder_bytes(size, chroma_format, more_luma_bits + bits.take_golomb() > 0);
}

}  // namespace

double hevc_decoder_bytes(const HeicItem& item) {
  std::string_view record = item.property("hvcC");
  take_bytes(record, 16);
  const auto chroma_format = static_cast<std::int64_t>(take_number(record, 1) & 3);
  const bool is_deep = (take_number(record, 2) & 0x707) != 0;
  double bytes =
      decoder_bytes(item.size() + cv::Size(kLargestHevcBlock, kLargestHevcBlock), chroma_format, is_deep);
  // We copy the data once, and so does libde265.
  for (const std::string_view extent : item.extents) bytes += 2.0 * extent.size();
  return bytes + kSpareBytes;
}

void for_each_hevc_unit(const HeicItem& item, const std::function<void(std::string_view)>& take) {
  int units = 0;
  int picture_sets = 0;
  int pictures = 0;
  const auto check_and_take = [&](std::string_view unit) {
    require_intact(++units <= kMostUnits);
    const bool is_of_base_layer = unit.size() > 2 && (unit[0] & 1) == 0 && (unit[1] & 0xF8) == 0;
    const int kind = is_of_base_layer ? unit[0] >> 1 & 63 : -1;
    if (kind < 0 || kind > kPictureParameterSet) return;
    if (kind == kSequenceParameterSet) require_intact(bytes_asked_by(unit) <= hevc_decoder_bytes(item));
    if (kind == kPictureParameterSet) require_intact(++picture_sets <= kMostPictureParameterSets);
    if (kind < kFirstParameterSet && (unit[2] & 0x80) != 0) require_intact(++pictures == 1);
    take(unit);
  };

  // The decoder configuration record (ISO/IEC 14496-15, 8.3.3.1).
  std::string_view record = item.property("hvcC");
  take_bytes(record, 21);
  const std::uint64_t length_bytes = (take_number(record, 1) & 3) + 1;
  for (std::uint64_t arrays = take_number(record, 1); arrays > 0; --arrays) {
    take_bytes(record, 1);
    for (std::uint64_t count = take_number(record, 2); count > 0; --count)
      check_and_take(take_bytes(record, take_number(record, 2)));
  }
  const std::string data = item.data();
  for (std::string_view rest = data; !rest.empty();)
    check_and_take(take_bytes(rest, take_number(rest, length_bytes)));
}

}  // namespace idlens::ocr
