#include "ocr/decode/heic_items.h"

#include <algorithm>
#include <utility>

#include "ocr/decode/big_endian.h"

namespace idlens::ocr {
namespace {

/// Of any one list. A phone's photo has a few hundred entries.
constexpr std::size_t kMostEntries = 1 << 16;
/// Properties and extents, which are searched again for every tile that names the item.
constexpr std::size_t kMostForItem = 256;

using Boxes = std::vector<HeicBox>;

std::string_view after(std::string_view bytes, std::uint64_t offset) {
  return bytes.substr(std::min<std::uint64_t>(offset, bytes.size()));
}

/// Anything may follow the last.
Boxes boxes_in(std::string_view bytes) {
  Boxes boxes;
  while (bytes.size() >= 8 && boxes.size() < kMostEntries) {
    std::string_view rest = bytes;
    std::uint64_t size = take_number(rest, 4);
    const std::string_view type = take_bytes(rest, 4);
    if (size == 1 && rest.size() >= 8) size = take_number(rest, 8);
    if (size == 0) size = bytes.size();
    const std::size_t header = bytes.size() - rest.size();
    if (size < header) break;
    boxes.push_back({type, rest.substr(0, size - header)});
    bytes = after(bytes, size);
  }
  require_intact(boxes.size() < kMostEntries);
  return boxes;
}

/// Empty when there is none.
std::string_view first(const Boxes& boxes, std::string_view type) {
  const auto found = std::ranges::find(boxes, type, &HeicBox::type);
  return found == boxes.end() ? "" : found->content;
}

std::uint64_t take_version(std::string_view& box) { return take_number(box, 4) >> 24; }

/// An item's id is longer after a box's first version.
std::uint64_t take_id(std::string_view& box, std::uint64_t version) {
  return take_number(box, version == 0 ? 2 : 4);
}

class ItemReader {
 public:
  HeicItems read(std::string_view file) && {
    const Boxes meta = boxes_in(after(first(boxes_in(file), "meta"), 4));
    std::string_view primary = first(meta, "pitm");
    const std::uint64_t version = take_version(primary);
    items_.primary = take_id(primary, version);
    add_types(first(meta, "iinf"));
    add_extents(first(meta, "iloc"), file, first(meta, "idat"));
    if (const std::string_view references = first(meta, "iref"); !references.empty()) add_parts(references);

    const Boxes property_boxes = boxes_in(first(meta, "iprp"));
    const Boxes properties = boxes_in(first(property_boxes, "ipco"));
    for (const auto& [type, content] : property_boxes) {
      if (type == "ipma") add_properties(content, properties);
    }
    return std::move(items_);
  }

 private:
  /// To add one entry to.
  HeicItem& item(std::uint64_t id) {
    HeicItem& found = items_.by_id[id];
    require_intact(++entries_ <= kMostEntries &&
                   found.properties.size() + found.extents.size() < kMostForItem);
    return found;
  }

  void add_types(std::string_view list) {
    take_id(list, take_version(list));  // Their count.
    for (auto [type, entry] : boxes_in(list)) {
      const std::uint64_t version = type == "infe" ? take_version(entry) : 0;
      if (version < 2) continue;
      const std::uint64_t id = take_id(entry, version - 2);
      take_bytes(entry, 2);
      item(id).type = take_bytes(entry, 4);
    }
  }

  void add_extents(std::string_view list, std::string_view file, std::string_view inline_data) {
    const std::uint64_t version = take_version(list);
    const std::uint64_t sizes = take_number(list, 2);
    const auto take_field = [&](int shift) { return take_number(list, sizes >> shift & 15); };
    const std::size_t id_bytes = version < 2 ? 2 : 4;
    for (std::uint64_t count = take_number(list, id_bytes); count > 0; --count) {
      const std::uint64_t id = take_number(list, id_bytes);
      require_intact(item(id).extents.empty());
      const bool is_inline = version > 0 && (take_number(list, 2) & 15) == 1;
      take_bytes(list, 2);
      const std::uint64_t base = take_field(4);
      for (std::uint64_t extents = take_number(list, 2); extents > 0; --extents) {
        if (version > 0) take_field(0);
        const std::string_view start = after(is_inline ? inline_data : file, base + take_field(12));
        const std::uint64_t length = take_field(8);
        item(id).extents.push_back(length == 0 ? start : start.substr(0, length));
      }
    }
  }

  void add_parts(std::string_view references) {
    const std::uint64_t version = take_version(references);
    for (auto [type, list] : boxes_in(references)) {
      if (type != "dimg" && type != "auxl") continue;
      const std::uint64_t from = take_id(list, version);
      for (std::uint64_t count = take_number(list, 2); count > 0; --count) {
        const std::uint64_t to = take_id(list, version);
        // A picture names its tiles, but a map names its picture.
        if (type == "dimg") item(from).tiles.push_back(to);
        if (type == "auxl") item(to).maps.push_back(from);
      }
    }
  }

  void add_properties(std::string_view list, const Boxes& properties) {
    const std::uint64_t version_and_flags = take_number(list, 4);
    const bool is_wide = (version_and_flags & 1) != 0;
    for (std::uint64_t count = take_number(list, 4); count > 0; --count) {
      const std::uint64_t id = take_id(list, version_and_flags >> 24);
      for (std::uint64_t links = take_number(list, 1); links > 0; --links) {
        const std::uint64_t number = is_wide ? take_number(list, 2) & 0x7FFF : take_number(list, 1) & 0x7F;
        if (number > 0 && number <= properties.size()) item(id).properties.push_back(properties[number - 1]);
      }
    }
  }

  HeicItems items_;
  std::size_t entries_ = 0;
};

}  // namespace

HeicItems read_heic_items(std::string_view file) { return ItemReader().read(file); }

std::string_view HeicItem::property(std::string_view property_type) const {
  return first(properties, property_type);
}

cv::Size HeicItem::size() const {
  std::string_view stated = property("ispe");
  take_version(stated);
  const auto width = static_cast<std::int64_t>(take_number(stated, 4));
  const auto height = static_cast<std::int64_t>(take_number(stated, 4));
  require_allowed_size(width, height);
  return {static_cast<int>(width), static_cast<int>(height)};
}

std::string HeicItem::data() const {
  std::string joined;
  for (const std::string_view extent : extents) {
    // Any number of extents may name the same bytes.
    require_intact(joined.size() + extent.size() <= kMaxImageBytes);
    joined += extent;
  }
  return joined;
}

const HeicItem& HeicItems::at(std::uint64_t id) const {
  const auto found = by_id.find(id);
  require_intact(found != by_id.end());
  return found->second;
}

}  // namespace idlens::ocr
