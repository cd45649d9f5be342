// How a HEIC file is put together (ISO/IEC 14496-12 and 23008-12), which libheif does not tell.
#pragma once

#include <cstdint>
#include <map>
#include <opencv2/core/types.hpp>
#include <string_view>
#include <vector>

namespace idlens::ocr {

/// It borrows the file's bytes.
struct HeicItem {
  std::vector<std::string_view> configurations;  ///< The video decoder's records.
  std::vector<std::string_view> extents;         ///< Its data, in pieces.
  std::vector<std::uint64_t> parts;              ///< Its tiles, and maps such as that of its opacity.
};

struct HeicItems {
  std::vector<cv::Size2l> sizes;  ///< All that the file states.
  std::uint64_t primary = 0;
  std::map<std::uint64_t, HeicItem> by_id;
};

/// Throws a DecodeFailure when the file is damaged.
HeicItems read_heic_items(std::string_view file);

/// Takes `size` bytes off the front, or throws a DecodeFailure.
std::string_view take_bytes(std::string_view& bytes, std::uint64_t size);

/// The same, as a number whose most significant byte comes first.
std::uint64_t take_number(std::string_view& bytes, std::uint64_t size);

}  // namespace idlens::ocr
