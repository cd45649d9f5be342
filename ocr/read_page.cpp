#include "ocr/read_page.h"

#include "ocr/barcode/read_barcode.h"
#include "ocr/zone/search.h"

namespace idlens::ocr {

std::vector<Face> read_page(const cv::Mat1b& image, const ReadOptions& options) {
  const Pyramid pyramid(image);
  std::vector<Face> faces(1);
  faces.front().zone = search_for_zone(pyramid, options.today);
  if (options.mode == Mode::kZone) return faces;
  if (std::optional<Barcode> barcode = read_barcode(pyramid)) {
    faces.front().barcode = std::move(barcode->fields);
    faces.front().kind = barcode->kind;
  }
  return faces;
}

}  // namespace idlens::ocr
