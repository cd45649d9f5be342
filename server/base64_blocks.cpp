// Highway compiles this file once for each instruction set, and picks the best at run time. The method, of
// looking up each half of a byte in a vector, is Wojciech Muła's.
#include "server/base64_blocks.h"

#include <array>
#include <cstdint>

// The stores below need vectors of a size that is known at compile time.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/base64_blocks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace idlens::server::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)

#if HWY_TARGET == HWY_SCALAR
std::size_t decode_blocks(std::string_view /*text*/, std::string& /*bytes*/) { return 0; }
#else
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<std::uint8_t, 32>;
using Bytes = hn::Vec<Tag>;
constexpr std::size_t kLanes = hn::MaxLanes(Tag());
constexpr std::size_t kBlock = 1024;

struct alignas(16) Table : std::array<std::uint8_t, 16> {};

/// A bit for each kind of row of the ASCII table: 2, 3, 4 and 6, 5 and 7, and those with no digit at all.
constexpr Table kRowKind{16, 16, 1, 2, 4, 8, 4, 8, 16, 16, 16, 16, 16, 16, 16, 16};
/// For each column, the kinds of row in which it holds no digit.
constexpr Table kGapsInColumn{21, 17, 17, 17, 17, 17, 17, 17, 17, 17, 19, 26, 27, 27, 27, 26};
/// What takes a digit to its value, modulo 256, by its row. The slash counts as row 1.
constexpr Table kOffsetInRow{0, 63 - '/', 62 - '+', 52 - '0', 256 - 'A', 256 - 'A', 282 - 'a', 282 - 'a'};
/// The low three bytes of each 32 bits, the highest first.
constexpr Table kByteOrder{2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12};

HWY_INLINE Bytes look_up(const Table& table, Bytes index) {
  return hn::TableLookupBytes(hn::LoadDup128(Tag(), table.data()), index);
}

/// Sixteen values of 6 bits become twelve bytes, at the start of their 128 bits.
HWY_INLINE Bytes pack(Bytes values) {
  const hn::Repartition<std::uint16_t, Tag> twos;
  const hn::Repartition<std::uint32_t, Tag> fours;
  const auto two = hn::BitCast(twos, values);
  const auto four =
      hn::BitCast(fours, hn::Or(hn::ShiftRight<2>(hn::ShiftLeft<8>(two)), hn::ShiftRight<8>(two)));
  const auto joined = hn::Or(hn::ShiftLeft<12>(four), hn::ShiftRight<16>(four));
  return hn::TableLookupBytes(hn::BitCast(Tag(), joined), hn::LoadDup128(Tag(), kByteOrder.data()));
}

/// Writes four bytes more than it decodes.
HWY_INLINE void store(Bytes packed, std::uint8_t* target) {
  hn::StoreU(packed, Tag(), target);
  if constexpr (kLanes == 32) {
    const hn::Half<Tag> half;
    hn::StoreU(hn::UpperHalf(half, packed), half, target + 12);
  }
}

}  // namespace

std::size_t decode_blocks(std::string_view text, std::string& bytes) {
  const Tag tag;
  std::array<std::uint8_t, kBlock> decoded;
  std::size_t done = 0;
  for (; done + kBlock <= text.size(); done += kBlock) {
    const auto* block = reinterpret_cast<const std::uint8_t*>(text.data() + done);
    Bytes gaps = hn::Zero(tag);
    for (std::size_t at = 0; at < kBlock; at += kLanes) {
      const Bytes digits = hn::LoadU(tag, block + at);
      const Bytes row = hn::ShiftRight<4>(digits);
      const Bytes column = hn::And(digits, hn::Set(tag, 15));
      gaps = hn::Or(gaps, hn::And(look_up(kRowKind, row), look_up(kGapsInColumn, column)));
      const Bytes minus_slash = hn::VecFromMask(tag, hn::Eq(digits, hn::Set(tag, '/')));
      store(pack(hn::Add(digits, look_up(kOffsetInRow, hn::Add(row, minus_slash)))), &decoded[at / 4 * 3]);
    }
    if (!hn::AllTrue(tag, hn::Eq(gaps, hn::Zero(tag)))) break;
    bytes.append(reinterpret_cast<const char*>(decoded.data()), kBlock / 4 * 3);
  }
  return done;
}
#endif

}  // namespace idlens::server::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace idlens::server {

HWY_EXPORT(decode_blocks);

std::size_t decode_base64_blocks(std::string_view text, std::string& bytes) {
  return HWY_DYNAMIC_DISPATCH(decode_blocks)(text, bytes);
}

}  // namespace idlens::server
#endif
