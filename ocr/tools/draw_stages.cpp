// Draws what each stage sees in an image: draw_stages IMAGE OUTPUT.png
// It makes the gallery in docs/model.md, and shows which stage lost a photo. The output holds the
// document's text, so it is a tool for developers and no part of the server.
#include <leptonica/allheaders.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <opencv2/imgproc.hpp>

#include "ocr/decode/decode_image.h"
#include "ocr/zone/find_regions.h"
#include "ocr/zone/read_rows.h"
#include "ocr/zone/spot_glyphs.h"

namespace idlens::ocr {
namespace {

constexpr int kWidth = 900;
const cv::Scalar kRed(220, 30, 30);
const cv::Scalar kBlue(20, 90, 230);

/// A view of the image, with the way to draw on it in image pixels.
class Panel {
 public:
  Panel(const cv::Mat1b& image, cv::Rect view, int width)
      : origin_(view.tl()), zoom_(1.F * width / view.width) {
    cv::resize(image(view), pixels, {width, cvCeil(view.height * zoom_)}, 0, 0, cv::INTER_AREA);
    cv::cvtColor(pixels, pixels, cv::COLOR_GRAY2RGB);
  }

  void dot(cv::Point2f point) { cv::circle(pixels, place(point), 3, kRed, cv::FILLED, cv::LINE_AA); }
  void box(const Glyph& glyph, float steps, float heights, const cv::Scalar& colour, int thickness) {
    const std::vector<cv::Point> corners{place(glyph.at(-steps, -heights)), place(glyph.at(steps, -heights)),
                                         place(glyph.at(steps, heights)), place(glyph.at(-steps, heights))};
    cv::polylines(pixels, corners, true, colour, thickness, cv::LINE_AA);
  }

  cv::Mat pixels;

 private:
  [[nodiscard]] cv::Point place(cv::Point2f point) const {
    return (point - origin_ + cv::Point2f(0.5F, 0.5F)) * zoom_;
  }

  cv::Point2f origin_;
  float zoom_;
};

cv::Mat3b caption(const std::string& text) {
  cv::Mat3b band(30, kWidth, cv::Vec3b::all(255));
  cv::putText(band, text, {4, 22}, cv::FONT_HERSHEY_SIMPLEX, 0.55, {}, 1, cv::LINE_AA);
  return band;
}

cv::Mat draw_reading(const Pyramid& pyramid, const Row& row) {
  const cv::Mat1b strip = flatten_row(pyramid, row);
  cv::Mat3b labels(22, kWidth, cv::Vec3b::all(255));
  int column = 0;
  for (const Sighting& cell : read_row(pyramid, row, Care::kQuick)) {
    const auto* likeliest = std::ranges::max_element(cell.probability);
    const std::string classes = std::string(kAlphabet) + " ?";
    cv::putText(labels, classes.substr(likeliest - cell.probability.begin(), 1),
                {column++ * kWidth / static_cast<int>(row.size()) + 4, 16}, cv::FONT_HERSHEY_SIMPLEX, 0.5,
                *likeliest > 0.99F ? kBlue : kRed, 1, cv::LINE_AA);
  }
  cv::Mat both;
  cv::vconcat(Panel(strip, {{}, strip.size()}, kWidth).pixels, labels, both);
  return both;
}

std::vector<cv::Mat> draw_stages(const cv::Mat1b& image) {
  const Pyramid pyramid(image);
  const cv::Rect frame({}, image.size());
  Panel whole(image, frame, kWidth);
  for (int level = pyramid.levels() - 1; level >= 0; --level) {
    for (Region region : find_regions(pyramid, level)) {
      whole.box({region.centre, region.step, quarter_turn(region.step)}, region.size.width / 2,
                region.size.height / 2, kRed, 2);
      region.size += kRegionMargins;
      const std::vector<Glyph> glyphs = spot_glyphs(pyramid, region);
      const std::vector<Row> rows = fit_rows(glyphs);
      if (rows.empty()) continue;

      std::vector<cv::Point2f> corners;
      for (const Glyph& glyph : rows.front()) corners.push_back(glyph.at(0, -1.5F));
      for (const Glyph& glyph : rows.back()) corners.push_back(glyph.at(0, 1.5F));
      Panel close(image, cv::boundingRect(corners) & frame, kWidth);
      for (const Glyph& glyph : glyphs) close.dot(glyph.centre);
      std::vector<cv::Mat> panels{
          caption("1. The finder's region, on level " + std::to_string(level)), whole.pixels,
          caption("2. Spotted characters (red)   3. Fitted rows (blue)"), close.pixels,
          caption("4. Flattened rows, and the reader's likeliest classes")};
      for (const Row& row : rows) {
        for (const Glyph& glyph : row) close.box(glyph, 0.5F, 0.75F, kBlue, 1);
        panels.push_back(draw_reading(pyramid, row));
      }
      return panels;
    }
  }
  return {caption("No rows were found"), whole.pixels};
}

bool write_png(const cv::Mat& picture, const char* path) {
  PIX* pix = pixCreate(picture.cols, picture.rows, 32);
  cv::Mat words(picture.size(), CV_8UC4, pixGetData(pix));
  cv::cvtColor(picture, words, cv::COLOR_RGB2RGBA);
  pixEndianByteSwap(pix);
  const bool written = pixWrite(path, pix, IFF_PNG) == 0;
  pixDestroy(&pix);
  return written;
}

int run(const char* input, const char* output) {
  std::ifstream file(input, std::ios::binary);
  const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
  const auto opened = open_pages(bytes);
  const auto* pages = std::get_if<std::vector<Page>>(&opened);
  const auto decoded = pages != nullptr ? pages->front()(Detail::kFull) : *std::get_if<ImageError>(&opened);
  if (const auto* error = std::get_if<ImageError>(&decoded)) {
    std::cerr << error->message << '\n';
    return 1;
  }
  cv::Mat picture;
  cv::vconcat(draw_stages(std::get_if<DecodedImage>(&decoded)->pixels), picture);
  return write_png(picture, output) ? 0 : 1;
}

}  // namespace
}  // namespace idlens::ocr

int main(int argc, char** argv) {
  if (argc == 3) return idlens::ocr::run(argv[1], argv[2]);
  std::cerr << "usage: draw_stages IMAGE OUTPUT.png\n";
  return 2;
}
