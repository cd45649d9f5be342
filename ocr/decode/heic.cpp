// A row of tiles at a time, so that a phone's photo exists whole only as the pixels that were asked for.
#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <optional>

#include "ocr/decode/big_endian.h"
#include "ocr/decode/canvas.h"
#include "ocr/decode/hevc_picture.h"
#include "ocr/decode/hevc_units.h"
#include "ocr/decode/orientation.h"
#include "ocr/decode/pixels.h"

namespace idlens::ocr {
namespace {

using namespace std::chrono_literals;

constexpr int kBandRows = 64;

/// About five times what a photo takes.
TimeAllowance time_for(Bytes file, cv::Size size) {
  return TimeAllowance(2s + 0.1s * (size.area() / 1e6) + 0.5s * (static_cast<double>(file.size()) / 1e6));
}

/// The file's word goes before the coded picture's own.
std::optional<ColourCoding> stated_coding(const HeicItem& picture) {
  for (auto [type, content] : picture.properties) {
    if (type != "colr" || !content.starts_with("nclx")) continue;
    take_bytes(content, 8);
    return ColourCoding{static_cast<int>(take_number(content, 2)), take_number(content, 1) >= 0x80};
  }
  return std::nullopt;
}

/// A picture in one piece is a grid of one tile.
class Grid {
 public:
  Grid(const HeicItems& items, const HeicItem& picture) : size(picture.size()) {
    if (picture.type != "grid") {
      tiles_.push_back(&picture);
    } else {
      const std::string data = picture.data();
      std::string_view rest = data;
      const std::uint64_t side_bytes = (take_number(rest, 2) & 1) != 0 ? 4 : 2;
      const std::uint64_t rows = take_number(rest, 1) + 1;
      columns_ = static_cast<int>(take_number(rest, 1)) + 1;
      require_intact(picture.tiles.size() == rows * columns_ &&
                     std::cmp_equal(take_number(rest, side_bytes), size.width) &&
                     std::cmp_equal(take_number(rest, side_bytes), size.height));
      for (const std::uint64_t id : picture.tiles) tiles_.push_back(&items.at(id));
    }
    for (const HeicItem* tile : tiles_) require_known_kind(tile->type == "hvc1");
    tile_ = tiles_.front()->size();
    coding = stated_coding(*tiles_.front());
    if (!coding) coding = stated_coding(picture);
    require_intact(std::int64_t{tile_.width} * columns_ >= size.width &&
                   tile_.height * std::ssize(tiles_) / columns_ >= size.height);
  }

  /// With a band of the picture, and the copies that colour needs of it.
  [[nodiscard]] double decoder_bytes() const {
    double most = 0;
    for (const HeicItem* tile : tiles_) most = std::max(most, hevc_decoder_bytes(*tile));
    return most * columns_ + 9.0 * std::min(kBandRows, size.height) * size.width;
  }

  /// Gives bands of grey or RGB from the top down, each with its first row's number.
  template <typename Take>
  void decode(Detail detail, TimeAllowance& time, Take take) const {
    const cv::Mat whole_band = blank_pixels({size.width, std::min(kBandRows, size.height)}, detail);
    for (int top = 0, first = 0; top < size.height; top += tile_.height, first += columns_) {
      std::vector<HevcPicture> row;
      for (int left = 0; left < size.width; left += tile_.width)
        row.emplace_back(*tiles_[first + row.size()], time);
      const int height = std::min(tile_.height, size.height - top);
      for (int y = 0; y < height; y += kBandRows) {
        const cv::Mat band = whole_band.rowRange(0, std::min(kBandRows, height - y));
        for (int left = 0; const HevcPicture& tile : row) {
          const cv::Range columns(left, std::min(left + tile_.width, size.width));
          tile.copy_rows(y, coding.value_or(tile.coding()), band.colRange(columns));
          left = columns.end;
        }
        take(band, top + y);
      }
    }
  }

  cv::Size size;
  std::optional<ColourCoding> coding;

 private:
  std::vector<const HeicItem*> tiles_;
  cv::Size tile_;
  int columns_ = 1;
};

std::optional<Grid> opacity_of(const HeicItems& items, const HeicItem& picture) {
  for (const std::uint64_t id : picture.maps) {
    const std::string_view kind = items.at(id).property("auxC");
    for (const char* name : {"urn:mpeg:hevc:2015:auxid:1", "urn:mpeg:mpegB:cicp:systems:auxiliary:alpha"}) {
      if (kind.find(name) != std::string_view::npos) return Grid(items, items.at(id));
    }
  }
  return std::nullopt;
}

/// The part of the picture that is shown, and how it is turned. EXIF's orientation is not added to this.
struct View {
  cv::Rect part;
  int orientation = 1;

  /// The box gives a size, and an offset from the centre, as fractions and in the picture as turned so far.
  void crop(std::string_view box) {
    const auto take_fraction = [&] {
      const auto numerator = static_cast<std::int32_t>(take_number(box, 4));
      const auto denominator = static_cast<double>(take_number(box, 4));
      require_intact(denominator > 0);
      return std::clamp<double>(numerator / denominator, -kMaxImagePixels, kMaxImagePixels);
    };
    cv::Size2d size{take_fraction(), take_fraction()};
    const Point shown{static_cast<float>(take_fraction()), static_cast<float>(take_fraction())};
    const Point offset = to_upright(shown, {}, inverse_of(orientation));
    if (orientation >= 5) std::swap(size.width, size.height);
    const auto start = [](double spare, double shift) { return cvFloor(std::max(0.0, spare / 2 + shift)); };
    const cv::Point corner(start(part.width - size.width, offset.x),
                           start(part.height - size.height, offset.y));
    part &= cv::Rect(part.tl() + corner, cv::Size(size));
    require_intact(!part.empty());
  }
};

View view_of(const HeicItem& picture) {
  // As EXIF orientations: turns by quarters against the clock, and mirrors that swap top or left.
  constexpr int kTurns[] = {1, 8, 3, 6};
  constexpr int kMirrors[] = {4, 2};
  View view{{{}, picture.size()}};
  for (auto [type, content] : picture.properties) {
    if (type == "clap") view.crop(content);
    if (type == "irot") view.orientation = followed_by(view.orientation, kTurns[take_number(content, 1) & 3]);
    if (type == "imir")
      view.orientation = followed_by(view.orientation, kMirrors[take_number(content, 1) & 1]);
  }
  return view;
}

}  // namespace

DecodedImage decode_heic(Bytes file, Detail detail) {
  const HeicItems items = read_heic_items(as_text(file));
  const HeicItem& picture = items.at(items.primary);
  const Grid grid(items, picture);
  std::optional<Grid> opacity = opacity_of(items, picture);
  const View view = view_of(picture);
  double bytes = grid.decoder_bytes();
  if (opacity) bytes = std::max(bytes, opacity->decoder_bytes()) + opacity->size.area() + grid.size.area();
  DecodedImage image = blank_image(view.part.size(), detail, {bytes});
  image.orientation = view.orientation;

  TimeAllowance time = time_for(file, grid.size);
  cv::Mat1b alpha;
  if (opacity) {
    opacity->coding = {.is_full_range = true};
    alpha.create(opacity->size);
    opacity->decode(Detail::kFull, time,
                    [&](const cv::Mat& band, int top) { band.copyTo(alpha.rowRange(top, top + band.rows)); });
    cv::resize(alpha, alpha, grid.size);
  }
  RowWriter writer(image);
  grid.decode(detail, time, [&](const cv::Mat& band, int top) {
    if (opacity) lay_over_white(band, alpha[top], alpha.step, 1);
    const cv::Rect shown = (view.part - cv::Point(0, top)) & cv::Rect({}, band.size());
    if (!shown.empty()) writer.add(band(shown));
  });
  return image;
}

}  // namespace idlens::ocr
