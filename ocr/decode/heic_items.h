// How a HEIC file is put together (ISO/IEC 14496-12 and 23008-12). Whatever finds the file damaged throws a
// DecodeFailure.
#pragma once

#include <cstdint>
#include <map>
#include <opencv2/core/types.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace idlens::ocr {

struct HeicBox {
  std::string_view type;
  std::string_view content;
};

/// It borrows the file's bytes.
struct HeicItem {
  std::string_view type;                  ///< "hvc1" for a coded picture, "grid" for one made of tiles.
  std::vector<HeicBox> properties;        ///< In the order that they apply.
  std::vector<std::string_view> extents;  ///< Its data, in pieces.
  std::vector<std::uint64_t> tiles;
  std::vector<std::uint64_t> maps;  ///< Of its opacity, depth or gain.

  /// The content of the first of that type; empty when there is none.
  [[nodiscard]] std::string_view property(std::string_view property_type) const;
  /// As stated, and within our limit.
  [[nodiscard]] cv::Size size() const;
  [[nodiscard]] std::string data() const;
};

struct HeicItems {
  std::uint64_t primary = 0;
  std::map<std::uint64_t, HeicItem> by_id;

  [[nodiscard]] const HeicItem& at(std::uint64_t id) const;
};

HeicItems read_heic_items(std::string_view file);

}  // namespace idlens::ocr
