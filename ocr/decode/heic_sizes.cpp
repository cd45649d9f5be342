#include "ocr/decode/heic_sizes.h"

#include <algorithm>

#include "ocr/decode/codecs.h"

namespace idlens::ocr {
namespace {

using namespace std::string_view_literals;

/// A picture is coded in whole blocks of at most this side.
constexpr int kLargestBlock = 64;
constexpr int kSequenceParameterSet = 33;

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
  [[nodiscard]] std::string_view rest() const {
    return bytes_.substr(std::min(position_ / 8, bytes_.size()));
  }

 private:
  std::string_view bytes_;
  std::size_t position_ = 0;
};

/// What follows each `start`.
std::vector<BitReader> boxes(Bytes file, std::string_view start) {
  constexpr std::size_t kMostBoxes = 4096;
  std::vector<BitReader> found;
  for (std::size_t at = 0; (at = as_text(file).find(start, at)) != std::string_view::npos;) {
    require_intact(found.size() < kMostBoxes);
    found.emplace_back(as_text(file).substr(at += start.size()));
  }
  return found;
}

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

/// Of a decoder configuration record after its version (ISO/IEC 14496-15, 8.3.3.1).
void require_coded_within(BitReader record, cv::Size stated) {
  constexpr int kMostUnits = 256;
  const std::int64_t padded = std::int64_t{stated.width + kLargestBlock} * (stated.height + kLargestBlock);
  record.skip(21 * 8);
  int seen = 0;
  for (std::int64_t arrays = record.take(8); arrays > 0; --arrays) {
    record.skip(8);
    for (std::int64_t units = record.take(16); units > 0; --units) {
      require_intact(++seen <= kMostUnits);
      const std::int64_t length = record.take(16);
      const std::string_view unit = record.rest().substr(0, length);
      record.skip(8 * length);
      if (!unit.empty() && (unit.front() >> 1 & 63) == kSequenceParameterSet) {
        const cv::Size2l coded = coded_size(unit);
        require_intact(coded.height > 0 && coded.width <= padded / coded.height);
      }
    }
  }
}

}  // namespace

std::vector<cv::Size> stated_heic_sizes(Bytes file) {
  std::vector<cv::Size> sizes;
  for (BitReader box : boxes(file, "\0\0\0\x14ispe\0\0\0\0"sv)) {
    const cv::Size2l size{box.take(32), box.take(32)};
    require_allowed_size(size.width, size.height);
    sizes.emplace_back(static_cast<int>(size.width), static_cast<int>(size.height));
  }
  require_intact(!sizes.empty());
  std::ranges::sort(sizes, std::greater(), &cv::Size::area);
  for (const BitReader& record : boxes(file, "hvcC\1")) require_coded_within(record, sizes.front());
  return sizes;
}

}  // namespace idlens::ocr
