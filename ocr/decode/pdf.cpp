// A plain scan is read from its JPEG pictures, and any other PDF as Poppler draws it.
#include <memory>

#include "ocr/decode/codecs.h"
#include "ocr/decode/pdf_scans.h"
#include "ocr/decode/poppler.h"

namespace idlens::ocr {
namespace {

using namespace std::chrono_literals;

// Processor time. A scanned A4 page takes 0.3 to 0.7 s to draw, or over 2 s in JPEG 2000.
constexpr auto kTimeForFile = 50s;
constexpr auto kTimeForOneRun = 4s;

/// Added to both, since the pictures that are slow to unpack are also large.
TimeAllowance::Duration time_for_size(Bytes file) {
  return 0.4s * (static_cast<double>(file.size()) / (1 << 20));
}

bool contains(std::string_view file, std::string_view word) {
  return file.find(word) != std::string_view::npos;
}

/// Poppler would draw what is left of some truncated files, and leave the rest white.
bool has_its_end(std::string_view file) {
  const std::size_t end = file.rfind("startxref");
  return end != std::string_view::npos && !contains(file.substr(end), " obj");
}

/// Text needs a font, which only a compressed stream of objects could hide.
bool may_have_text(std::string_view file) { return contains(file, "/Font") || contains(file, "/ObjStm"); }

/// Boxes are in the pixels that the page would be drawn with, whichever way it is read.
DecodedImage decode_scan(const ScannedPage& scan, Detail detail) {
  DecodedImage image = decode_jpeg(scan.jpeg, detail);
  const PdfPicture& picture = scan.page.pictures.front();
  const cv::Size drawn = picture.pixels * (dots_per_inch_for(scan.page) / picture.dots_per_inch.width);
  image.reduction = image.reduction * (static_cast<float>(drawn.width) / image.stored_size.width);
  image.stored_size = drawn;
  image.orientation = scan.orientation;
  return image;
}

std::vector<PageDecoder> open_scans(Bytes file) {
  const auto time = std::make_shared<TimeAllowance>(kTimeForFile + time_for_size(file));
  std::vector<ScannedPage> scans = find_scanned_pages(file);
  const bool with_text = !scans.empty() && may_have_text(as_text(file));
  std::vector<PageDecoder> decoders;
  for (ScannedPage& scan : scans) {
    scan.page.may_have_text = with_text;
    decoders.emplace_back(
        [=](Detail detail) { return time->spend_on([&] { return decode_scan(scan, detail); }); });
  }
  return decoders;
}

std::vector<PageDecoder> open_with_poppler(Bytes file) {
  const auto poppler = std::make_shared<Poppler>(as_text(file), kTimeForFile + time_for_size(file),
                                                 kTimeForOneRun + time_for_size(file));
  std::vector<PdfPage> pages = poppler->list_pages();
  const bool with_text = may_have_text(as_text(file));
  // Most pages of a long file hold no zone, and a quick look at those is followed by a full one.
  const bool skips_quick_look = pages.size() > 2;
  std::vector<PageDecoder> decoders;
  for (int number = 0; PdfPage & page : pages) {
    page.may_have_text = with_text;
    decoders.emplace_back([=, number = ++number](Detail detail) {
      return poppler->draw(number, page,
                           skips_quick_look && detail == Detail::kQuick ? Detail::kFull : detail);
    });
  }
  return decoders;
}

}  // namespace

std::vector<PageDecoder> open_pdf(Bytes file) {
  require_intact(has_its_end(as_text(file)));
  std::vector<PageDecoder> scans = open_scans(file);
  return scans.empty() ? open_with_poppler(file) : scans;
}

}  // namespace idlens::ocr
