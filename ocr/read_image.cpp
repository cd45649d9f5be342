#include "ocr/read_image.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core/utility.hpp>

#include "ocr/decode/decode_image.h"
#include "ocr/decode/orientation.h"
#include "ocr/pictures/cut_pictures.h"
#include "ocr/read_page.h"

namespace idlens::ocr {
namespace {

/// Whether an image of twice the size could be read better. The reader makes no use of larger characters.
bool wants_more_detail(const Reading& reading) {
  constexpr float kAmplePitch = 12;
  if (reading.verdict == Verdict::kPassed) return false;
  if (reading.cells.empty() || reading.placement_doubt > kMostDoubt) return true;
  const Quad& box = reading.cells.back().back().box;
  return std::hypot(box[1].x - box[0].x, box[1].y - box[0].y) < kAmplePitch;
}

void make_boxes_upright(Face& face, const DecodedImage& image) {
  const auto turn = [&](Quad& box) {
    for (Point& corner : box) {
      corner = to_upright({corner.x * image.reduction.width, corner.y * image.reduction.height},
                          image.stored_size, image.orientation);
    }
  };
  if (face.outline) turn(*face.outline);
  for (std::vector<Cell>& line : face.zone.cells) {
    for (Cell& cell : line) turn(cell.box);
  }
  for (std::vector<ReadField>* fields : {&face.print, &face.barcode}) {
    for (ReadField& field : *fields) {
      if (field.box) turn(*field.box);
    }
  }
}

/// Reading needs no colour, so the page is decoded again. The faces' boxes are in pixels of `read_size`.
std::optional<ImageError> add_pictures(const Page& page, cv::Size read_size, const ReadOptions& options,
                                       std::vector<Face>& faces) {
  if (!(options.cut_portrait || options.cut_document) || std::ranges::all_of(faces, &Face::is_empty))
    return std::nullopt;
  std::variant<DecodedImage, ImageError> decoded = page(Detail::kColour);
  if (auto* error = std::get_if<ImageError>(&decoded)) return std::move(*error);
  const cv::Mat3b rgb = std::get<DecodedImage>(decoded).pixels;
  for (Face& face : faces) cut_pictures(rgb, static_cast<float>(rgb.cols) / read_size.width, options, face);
  return std::nullopt;
}

std::variant<std::vector<Face>, ImageError> read_in(Detail detail, const Page& page,
                                                    const ReadOptions& options) {
  std::variant<DecodedImage, ImageError> decoded = page(detail);
  if (auto* error = std::get_if<ImageError>(&decoded)) return std::move(*error);
  auto& image = std::get<DecodedImage>(decoded);

  std::vector<Face> faces = read_page(image.pixels, options);
  const cv::Size read_size = image.pixels.size();
  image.pixels.release();
  image.memory.reset();
  if (detail == Detail::kQuick && image.is_reduced() && wants_more_detail(faces.front().zone))
    return read_in(Detail::kFull, page, options);
  if (auto error = add_pictures(page, read_size, options, faces)) return std::move(*error);
  for (Face& face : faces) make_boxes_upright(face, image);
  return faces;
}

}  // namespace

std::variant<std::vector<Face>, ImageError> read_image(std::span<const std::uint8_t> file,
                                                       const ReadOptions& options) {
  // Callers give each image a thread; OpenCV's own pool would only compete with them.
  [[maybe_unused]] static const bool sequential = (cv::setNumThreads(0), true);
  std::variant<std::vector<Page>, ImageError> pages = open_pages(file);
  if (auto* error = std::get_if<ImageError>(&pages)) return std::move(*error);

  std::vector<Face> faces;
  int number = 0;
  for (const Page& page : std::get<std::vector<Page>>(pages)) {
    auto read = read_in(options.mode == Mode::kZone ? Detail::kQuick : Detail::kFull, page, options);
    if (auto* error = std::get_if<ImageError>(&read)) return std::move(*error);
    ++number;
    for (Face& face : std::get<std::vector<Face>>(read)) {
      face.page = number;
      faces.push_back(std::move(face));
    }
  }
  if (std::ranges::all_of(faces, &Face::is_empty)) {
    faces.resize(1);
  } else {
    std::erase_if(faces, std::mem_fn(&Face::is_empty));
  }
  return faces;
}

}  // namespace idlens::ocr
