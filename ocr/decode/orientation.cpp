#include "ocr/decode/orientation.h"

#include <libexif/exif-data.h>

#include <memory>
#include <string>
#include <utility>

namespace idlens::ocr {

int exif_orientation(Bytes exif) {
  // libexif wants JPEG's header before the block, which PNG and WebP leave out.
  const std::string header("Exif\0\0", 6);
  std::string block(exif.begin(), exif.end());
  if (!block.starts_with(header)) block.insert(0, header);

  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
      exif_data_unref);
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

Point to_upright(Point stored, cv::Size stored_size, int orientation) {
  auto [x, y] = stored;
  if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8) x = stored_size.width - x;
  if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7)
    y = stored_size.height - y;
  if (orientation >= 5) std::swap(x, y);
  return {x, y};
}

int followed_by(int first, int second) {
  constexpr Point kProbe{1, 2};
  const Point moved = to_upright(to_upright(kProbe, {}, first), {}, second);
  for (int both = 1;; ++both) {
    const auto [x, y] = to_upright(kProbe, {}, both);
    if (x == moved.x && y == moved.y) return both;
  }
}

}  // namespace idlens::ocr
