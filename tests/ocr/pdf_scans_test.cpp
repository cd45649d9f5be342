// A plain scan skips Poppler, and must come out as Poppler would have drawn it.
#include "ocr/decode/pdf_scans.h"

#include <gtest/gtest.h>

#include <cmath>

#include "ocr/decode/codecs.h"
#include "ocr/decode/time_allowance.h"
#include "tests/ocr/fixtures.h"

namespace idlens::ocr {
namespace {

struct Parts {
  std::string drawing = "q 200 0 0 100 0 0 cm /P Do Q";
  std::string page;     ///< Further entries.
  std::string picture;  ///< The same.
  std::string jpeg = "progressive.jpg";
};

/// One page in the shape of the JPEG, on which the drawing has 200 by 100 units.
File pdf_of(const Parts& parts) {
  const File jpeg = load_fixture("formats/" + parts.jpeg);
  const cv::Size size = decode_jpeg(jpeg, Detail::kFull).stored_size;
  const auto number = [](double value) { return ' ' + std::to_string(value); };
  const auto stream = [](const std::string& entries, const std::string& bytes) {
    return "<<" + entries + "/Length " + std::to_string(bytes.size()) + ">>\nstream\n" + bytes +
           "\nendstream";
  };
  const std::string objects[] = {
      "<</Type/Catalog/Pages 2 0 R>>",
      "<</Type/Pages/Kids[3 0 R]/Count 1/MediaBox[0 0" + number(size.width) + number(size.height) + "]>>",
      "<</Type/Page/Parent 2 0 R/Contents 4 0 R/Resources<</XObject<</P 5 0 R>>>>" + parts.page + ">>",
      stream("",
             number(size.width / 200.0) + " 0 0" + number(size.height / 100.0) + " 0 0 cm " + parts.drawing),
      stream("/Subtype/Image/BitsPerComponent 8/Filter/DCTDecode/ColorSpace" +
                 std::string(parts.jpeg.starts_with("exif") ? "/DeviceGray" : "/DeviceRGB") + "/Width " +
                 std::to_string(size.width) + "/Height " + std::to_string(size.height) + parts.picture,
             {jpeg.begin(), jpeg.end()})};
  std::string file = "%PDF-1.4\n";
  std::string table = "xref\n0 6\n0000000000 65535 f \n";
  for (int id = 1; const std::string& object : objects) {
    table += std::to_string(10'000'000'000 + file.size()).substr(1) + " 00000 n \n";
    file += std::to_string(id++) + " 0 obj\n" + object + "\nendobj\n";
  }
  file += table + "trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n" + std::to_string(file.size()) + "\n%%EOF\n";
  return {file.begin(), file.end()};
}

TEST(PdfScans, AScanIsReadWhereItWouldBeDrawn) {
  const Parts scans[] = {
      {},
      {.drawing = "/Perceptual ri q 0 0 200 100 re W n 2 0 0 2 0 0 cm 100 0 0 50 0 0 cm /P Do Q"},
      {.page = "/Rotate 90"},
      {.page = "/Rotate 180/Annots[]"},
      {.page = "/Rotate -90"},
      {.page = "/Note/Font"},
      {.jpeg = "exif-3.jpg"}};
  for (Parts parts : scans) {
    SCOPED_TRACE(parts.drawing + parts.page + parts.jpeg);
    const File plain = pdf_of(parts);
    parts.drawing += " BT ET";
    const File drawn = pdf_of(parts);
    ASSERT_EQ(find_scanned_pages(plain).size(), 1);
    ASSERT_EQ(find_scanned_pages(drawn).size(), 0);
    const Reading reading = read(plain);
    ASSERT_EQ(reading.lines, kPassport);
    const Quad& box = reading.cells[1][5].box;
    const Point expected = read(drawn).cells.at(1).at(5).box[0];
    EXPECT_LT(std::hypot(box[0].x - expected.x, box[0].y - expected.y),
              std::hypot(box[1].x - box[0].x, box[1].y - box[0].y) / 3);
  }
}

TEST(PdfScans, APageThatShowsAnythingElseIsNoScan) {
  const std::string picture = Parts().drawing;
  const Parts others[] = {{.drawing = picture + " 0 0 200 100 re f"},
                          {.drawing = picture + " " + picture},
                          {.drawing = "0 50 200 50 re W n " + picture},
                          {.drawing = "/Faint gs " + picture},
                          {.drawing = "400 0 0 200 0 0 cm /P Do"},
                          {.drawing = "-200 0 0 100 200 0 cm /P Do"},
                          {.drawing = "Q Q " + picture},
                          {.drawing = ""},
                          {.page = "/CropBox[0 0 100 50]"},
                          {.page = "/Annots[<</Subtype/Square/Rect[0 0 99 99]/IC[0]>>]"},
                          {.page = "/Note(" + std::string(1 << 20, 'x') + ")"},
                          {.picture = "/Decode[1 0 1 0 1 0]"},
                          {.picture = "/Mask[0 99 0 99 0 99]"},
                          {.jpeg = "cmyk.jpg"}};
  for (const Parts& parts : others) {
    EXPECT_EQ(find_scanned_pages(pdf_of(parts)).size(), 0)
        << parts.drawing << parts.page.substr(0, 20) << parts.picture << parts.jpeg;
  }
}

TEST(PdfScans, AScanMayHaveTwentyPages) {
  EXPECT_EQ(find_scanned_pages(load_fixture("pages/20-scans.pdf")).size(), 20);
}

TEST(PdfScans, AFileThatHasLostAPageIsNoScanAndIsNotComplainedOf) {
  File file = load_fixture("pages/20-scans.pdf");
  const std::size_t first_page = as_text(file).find(" 0 R", as_text(file).find("/Kids"));
  file.at(first_page + 1) = '7';
  testing::internal::CaptureStderr();
  EXPECT_EQ(find_scanned_pages(file).size(), 0);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(TimeAllowance, EndsWhenItIsUsedUp) {
  TimeAllowance time(std::chrono::milliseconds(1));
  const File file = load_fixture("samples/passport.jpg");
  const auto decode_for_ever = [&] {
    for (;;) time.spend_on([&] { return decode_jpeg(file, Detail::kFull); });
  };
  EXPECT_THROW(decode_for_ever(), DecodeFailure);
}

}  // namespace
}  // namespace idlens::ocr
