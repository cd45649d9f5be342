#include "ocr/decode/heic_sizes.h"

#include <algorithm>

#include "ocr/decode/codecs.h"
#include "ocr/decode/heic_items.h"

namespace idlens::ocr {
namespace {

using namespace std::string_view_literals;

constexpr int kSequenceParameterSet = 33;
/// The kinds of unit below this one are slices of a picture.
constexpr int kFirstParameterSet = 32;
/// A picture has a map, which has tiles. libheif would follow a ring until its stack overflows.
constexpr int kDeepestPart = 4;
/// Parts, parameter sets and slices, each of which takes time however small it is.
constexpr int kMostSteps = 1 << 16;
/// Any number of items may name the same bytes.
constexpr std::size_t kMostItemBytes = 8 * kMaxImageBytes;
/// What may be decoded for one picture, with its maps and the overhang of its tiles.
constexpr std::int64_t kMostTimesStated = 6;
constexpr std::int64_t kSparePixels = 8'000'000;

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

/// From a sequence parameter set (H.265, 7.3.2.2).
cv::Size2l coded_size(std::string_view unit) {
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
  if (bits.take_golomb() == 3) bits.skip(1);
  return {bits.take_golomb(), bits.take_golomb()};
}

/// Goes through all that libheif would decode, which it does however little of that the picture shows.
class Rehearsal {
 public:
  Rehearsal(const HeicItems& items, cv::Size stated)
      : items_(items),
        largest_(std::int64_t{stated.width + kLargestHeicBlock} * (stated.height + kLargestHeicBlock)),
        pixels_left_(kMostTimesStated * largest_ + kSparePixels) {}

  void decode(std::uint64_t id, int depth = 0) {
    require_intact(depth <= kDeepestPart && ++steps_ <= kMostSteps);
    const auto found = items_.by_id.find(id);
    if (found == items_.by_id.end()) return;
    const HeicItem& item = found->second;
    coded_ = 0;
    for (const std::string_view record : item.configurations) configure(record);
    if (!item.configurations.empty()) play(item.extents);
    for (const std::uint64_t part : item.parts) decode(part, depth + 1);
  }

 private:
  /// From a decoder configuration record (ISO/IEC 14496-15, 8.3.3.1).
  void configure(std::string_view record) {
    require_intact(++steps_ <= kMostSteps);
    take_bytes(record, 22);
    for (std::uint64_t arrays = take_number(record, 1); arrays > 0; --arrays) {
      take_bytes(record, 1);
      for (std::uint64_t units = take_number(record, 2); units > 0; --units)
        take_unit(take_bytes(record, take_number(record, 2)));
    }
  }

  /// An item should be one picture, but the decoder would play a whole film, at any size that it names.
  void play(const std::vector<std::string_view>& extents) {
    std::string joined;
    for (const std::string_view extent : extents) {
      require_intact(++steps_ <= kMostSteps && (bytes_ += extent.size()) <= kMostItemBytes &&
                     joined.size() + extent.size() <= kMaxImageBytes);
      joined += extent;
    }
    for (std::string_view data = joined; !data.empty();) take_unit(take_bytes(data, take_number(data, 4)));
  }

  void take_unit(std::string_view unit) {
    require_intact(++steps_ <= kMostSteps);
    if (unit.size() < 3) return;
    const int kind = unit.front() >> 1 & 63;
    if (kind == kSequenceParameterSet) {
      const cv::Size2l coded = coded_size(unit);
      require_intact(coded.height > 0 && coded.width <= largest_ / coded.height);
      coded_ = std::max(coded_, coded.area());
    }
    const bool opens_picture = kind < kFirstParameterSet && (unit[2] & 0x80) != 0;
    if (opens_picture) require_intact((pixels_left_ -= coded_) >= 0);
  }

  const HeicItems& items_;
  std::int64_t largest_;
  std::int64_t pixels_left_;
  std::int64_t coded_ = 0;  ///< The pixels of a picture of the item at hand.
  std::size_t bytes_ = 0;
  int steps_ = 0;
};

}  // namespace

std::vector<cv::Size> stated_heic_sizes(Bytes file) {
  const HeicItems items = read_heic_items(as_text(file));
  std::vector<cv::Size> sizes;
  for (const cv::Size2l size : items.sizes) {
    require_allowed_size(size.width, size.height);
    sizes.emplace_back(static_cast<int>(size.width), static_cast<int>(size.height));
  }
  require_intact(!sizes.empty());
  std::ranges::sort(sizes, std::greater(), &cv::Size::area);
  Rehearsal(items, sizes.front()).decode(items.primary);
  return sizes;
}

}  // namespace idlens::ocr
