// Files of pages: PDF and TIFF.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "ocr/decode/decode_image.h"
#include "ocr/decode/pdf_resolution.h"
#include "ocr/read_image.h"
#include "tests/ocr/fixtures.h"

namespace idlens::ocr {
namespace {

using Code = ImageError::Code;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

File load(const std::string& name) { return load_fixture("pages/" + name); }

/// The page and the first letters of each face's zone.
std::vector<std::pair<int, std::string>> zones_in(const File& file, Mode mode = Mode::kZone) {
  const auto faces = std::get<std::vector<Face>>(read_image(file, {kToday, mode}));
  std::vector<std::pair<int, std::string>> zones;
  zones.reserve(faces.size());
  for (const Face& face : faces) {
    zones.emplace_back(face.page,
                       face.zone.verdict == Verdict::kPassed ? face.zone.lines[0].substr(0, 5) : "");
  }
  return zones;
}

TEST(Pages, APdfPageOfAnySizeIsRead) {
  for (const std::string size : {"stamp", "card", "a4", "a4-scan", "a4-turned", "a0", "huge", "cropped"}) {
    const Reading reading = read(load("size-" + size + ".pdf"));
    EXPECT_EQ(reading.verdict, Verdict::kPassed) << size;
    EXPECT_EQ(reading.lines, kPassport) << size;
  }
}

TEST(Pages, AScanInAPdfIsDrawnWithItsOwnPixels) {
  EXPECT_EQ(decoded_fixture("pages/size-a4-scan.pdf").size(), cv::Size(1728, 2339));
}

TEST(Pages, TextOverACoarsePictureIsDrawnAsFinelyAsPrint) {
  EXPECT_EQ(decoded_fixture("pages/text-on-tint.pdf").size(), cv::Size(8 * 300, 10 * 300));
}

TEST(Pages, NoPdfPageIsDrawnWithTooManyPixels) {
  std::mt19937 random(1);
  const auto up_to = [&](double most) { return std::pow(most, std::generate_canonical<double, 32>(random)); };
  for (int round = 0; round < 2000; ++round) {
    PdfPage page{cv::Size2d(up_to(144'000), up_to(144'000)) / 72.0};
    for (int count = round % 3; count > 0; --count)
      page.pictures.push_back({{up_to(1e6), up_to(1e6)}, {std::floor(up_to(1e4) - 1), up_to(1e4)}});
    const double dots_per_inch = dots_per_inch_for(page);
    ASSERT_GT(dots_per_inch, 0);
    ASSERT_LT(page.inches.area() * dots_per_inch * dots_per_inch, kMostPdfPagePixels + 1);
  }
}

TEST(Pages, FacesComeInOrderWithoutTheEmptyPages) {
  for (const std::string suffix : {".pdf", ".tif"}) {
    SCOPED_TRACE(suffix);
    for (const Mode mode : {Mode::kZone, Mode::kFull}) {
      EXPECT_THAT(zones_in(load("two-of-four" + suffix), mode),
                  ElementsAre(Pair(2, "P<UTO"), Pair(4, "IDD<<")));
    }
    EXPECT_THAT(zones_in(load("last-of-20" + suffix)), ElementsAre(Pair(20, "P<UTO")));
    EXPECT_THAT(zones_in(load("2-blank" + suffix)), ElementsAre(Pair(1, "")));
  }
}

TEST(Pages, AFaxIsReadAndItsBoxesAreInItsOwnPixels) {
  const Point expected = read(load("size-a4-scan.pdf")).cells.at(1).at(5).box[0];
  for (const auto& [name, lines_per_inch] : {std::pair("fax-g3.tif", 98), std::pair("fax-g4.tif", 196)}) {
    SCOPED_TRACE(name);
    EXPECT_EQ(decoded_fixture(std::string("pages/") + name).at<std::uint8_t>(0, 0), 255);
    const Reading reading = read(load(name));
    EXPECT_EQ(reading.verdict, Verdict::kPassed);
    ASSERT_EQ(reading.lines, kPassport);
    EXPECT_NEAR(reading.cells[1][5].box[0].x, expected.x, 3);
    EXPECT_NEAR(reading.cells[1][5].box[0].y, expected.y * lines_per_inch / 204, 3);
  }
}

TEST(Pages, TooManyPagesOrPixelsAreRefused) {
  for (const std::string name : {"21-blank.pdf", "21-blank.tif"}) {
    EXPECT_EQ(refusal(load(name)).code, Code::kTooManyPages);
    EXPECT_THAT(refusal(load(name)).message, HasSubstr("limit of 20 pages"));
  }
  EXPECT_THAT(refusal(load("300-megapixels.tif")).message, HasSubstr("limit of 250 megapixels"));
}

TEST(Pages, OnlyAPdfThatNeedsAPasswordToOpenIsRefused) {
  EXPECT_EQ(refusal(load("locked.pdf")).code, Code::kLocked);
  EXPECT_THAT(refusal(load("locked.pdf")).message, HasSubstr("password"));
  EXPECT_EQ(read(load("no-printing.pdf")).lines, kPassport);
}

TEST(Pages, AFileCutInALaterPageIsRefused) {
  for (const std::string name : {"two-of-four.pdf", "two-of-four.tif", "locked.pdf"}) {
    File file = load(name);
    file.resize(file.size() * 3 / 4);
    EXPECT_THAT(refusal(file).message, HasSubstr("truncated")) << name;
  }
}

TEST(Pages, APdfIsReadWithStrayBytesAroundIt) {
  File file = load("size-card.pdf");
  file.insert(file.begin(), {0xEF, 0xBB, 0xBF, '\r', '\n'});
  file.resize(file.size() + 4096);
  EXPECT_EQ(read(file).lines, kPassport);
}

}  // namespace
}  // namespace idlens::ocr
