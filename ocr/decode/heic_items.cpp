#include "ocr/decode/heic_items.h"

#include <algorithm>
#include <utility>

#include "ocr/decode/codecs.h"

namespace idlens::ocr {
namespace {

/// Of any one list. A phone's photo has a few hundred entries.
constexpr std::size_t kMostEntries = 1 << 16;

struct Box {
  std::string_view type;
  std::string_view content;
};
using Boxes = std::vector<Box>;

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

/// Empty when there is none. Of two, nothing tells which libheif would take.
std::string_view only(const Boxes& boxes, std::string_view type) {
  require_intact(std::ranges::count(boxes, type, &Box::type) <= 1);
  const auto found = std::ranges::find(boxes, type, &Box::type);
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
    const Boxes meta = boxes_in(after(only(boxes_in(file), "meta"), 4));
    std::string_view primary = only(meta, "pitm");
    const std::uint64_t version = take_version(primary);
    items_.primary = take_id(primary, version);
    add_extents(only(meta, "iloc"), file, only(meta, "idat"));
    if (const std::string_view references = only(meta, "iref"); !references.empty()) add_parts(references);

    const Boxes property_boxes = boxes_in(only(meta, "iprp"));
    const Boxes properties = boxes_in(only(property_boxes, "ipco"));
    for (const auto& [type, content] : property_boxes) {
      if (type == "ipma") add_configurations(content, properties);
    }
    for (auto [type, content] : properties) {
      if (type != "ispe") continue;
      take_version(content);
      const auto width = static_cast<std::int64_t>(take_number(content, 4));
      items_.sizes.emplace_back(width, static_cast<std::int64_t>(take_number(content, 4)));
    }
    return std::move(items_);
  }

 private:
  /// To add one entry to.
  HeicItem& item(std::uint64_t id) {
    require_intact(++entries_ <= kMostEntries);
    return items_.by_id[id];
  }

  void add_extents(std::string_view list, std::string_view file, std::string_view inline_data) {
    const std::uint64_t version = take_version(list);
    const std::uint64_t sizes = take_number(list, 2);
    // Versions of libheif differ over any other layout.
    require_intact(version <= 2 && (version == 0 || (sizes & 15) == 0));
    const auto take_field = [&](int shift) {
      const std::uint64_t size = sizes >> shift & 15;
      require_intact(size == 0 || size == 4 || size == 8);
      return take_number(list, size);
    };
    const std::size_t id_bytes = version < 2 ? 2 : 4;
    for (std::uint64_t count = take_number(list, id_bytes); count > 0; --count) {
      const std::uint64_t id = take_number(list, id_bytes);
      require_intact(item(id).extents.empty());
      const bool is_inline = version > 0 && (take_number(list, 2) & 15) == 1;
      take_bytes(list, 2);
      const std::uint64_t base = take_field(4);
      for (std::uint64_t extents = take_number(list, 2); extents > 0; --extents) {
        const std::string_view start = after(is_inline ? inline_data : file, base + take_field(12));
        item(id).extents.push_back(start.substr(0, take_field(8)));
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
        item(type == "dimg" ? from : to).parts.push_back(type == "dimg" ? to : from);
      }
    }
  }

  void add_configurations(std::string_view list, const Boxes& properties) {
    const std::uint64_t version_and_flags = take_number(list, 4);
    const bool is_wide = (version_and_flags & 1) != 0;
    for (std::uint64_t count = take_number(list, 4); count > 0; --count) {
      const std::uint64_t id = take_id(list, version_and_flags >> 24);
      for (std::uint64_t links = take_number(list, 1); links > 0; --links) {
        const std::uint64_t number = is_wide ? take_number(list, 2) & 0x7FFF : take_number(list, 1) & 0x7F;
        if (number > 0 && number <= properties.size() && properties[number - 1].type == "hvcC")
          item(id).configurations.push_back(properties[number - 1].content);
      }
    }
  }

  HeicItems items_;
  std::size_t entries_ = 0;
};

}  // namespace

HeicItems read_heic_items(std::string_view file) { return ItemReader().read(file); }

std::string_view take_bytes(std::string_view& bytes, std::uint64_t size) {
  require_intact(size <= bytes.size());
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

std::uint64_t take_number(std::string_view& bytes, std::uint64_t size) {
  std::uint64_t number = 0;
  for (const unsigned char byte : take_bytes(bytes, size)) number = number << 8 | byte;
  return number;
}

}  // namespace idlens::ocr
