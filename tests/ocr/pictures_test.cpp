#include <gtest/gtest.h>

#include <opencv2/core.hpp>

#include "ocr/decode/decode_image.h"
#include "ocr/pictures/find_heads.h"
#include "ocr/read_image.h"
#include "tests/ocr/fixtures.h"

namespace idlens::ocr {
namespace {

const cv::Vec3b kPaper(215, 238, 215);

cv::Mat decoded(const File& file, Detail detail) {
  return std::get<DecodedImage>(std::get<std::vector<Page>>(open_pages(file)).front()(detail)).pixels;
}

cv::Mat3b colours_of(const std::string& jpeg) { return decoded({jpeg.begin(), jpeg.end()}, Detail::kColour); }

Face face_of(const std::string& path, const ReadOptions& options = {kToday, Mode::kFull, true, true}) {
  return std::get<std::vector<Face>>(read_image(load_fixture(path), options)).front();
}

/// At these shares of the width and height.
testing::AssertionResult shows(const cv::Mat3b& picture, double x, double y, const cv::Vec3b& colour) {
  const cv::Vec3i seen = picture(cvFloor(y * picture.rows), cvFloor(x * picture.cols));
  if (cv::norm(seen - cv::Vec3i(colour)) < 40) return testing::AssertionSuccess();
  return testing::AssertionFailure() << seen << " at " << x << ", " << y;
}

void expect_paper_in_every_corner(const cv::Mat3b& crop) {
  for (const double x : {0.012, 0.988}) {
    for (const double y : {0.018, 0.982}) EXPECT_TRUE(shows(crop, x, y, kPaper));
  }
}

TEST(Pictures, AreUprightInColourAndCutAtTheEdges) {
  for (const Mode mode : {Mode::kFull, Mode::kZone}) {
    for (const std::string file : {"scan.jpg", "tilted.jpg", "mirrored.jpg"}) {
      SCOPED_TRACE(file);
      const Face face = face_of("pictures/" + file, {kToday, mode, true, true});
      const cv::Mat3b crop = colours_of(face.document_jpeg);
      EXPECT_NEAR(crop.size().aspectRatio(), 125.0 / 88, 0.08);
      EXPECT_TRUE(shows(crop, 7.0 / 125, 7.0 / 88, {255, 0, 0}));
      EXPECT_TRUE(shows(crop, 118.0 / 125, 7.0 / 88, {0, 0, 255}));
      expect_paper_in_every_corner(crop);

      const cv::Mat3b portrait = colours_of(face.portrait_jpeg);
      EXPECT_NEAR(portrait.size().aspectRatio(), 35.0 / 45, 0.02);
      EXPECT_TRUE(shows(portrait, 0.5, 0.15, {60, 40, 30}));
      EXPECT_TRUE(shows(portrait, 0.5, 0.48, {228, 178, 146}));
      EXPECT_TRUE(shows(portrait, 0.1, 0.7, {150, 190, 240}));
    }
  }
}

TEST(Pictures, APersonBesideTheCardIsNotItsPortrait) {
  const Face face = face_of("pictures/card-back.jpg");
  expect_paper_in_every_corner(colours_of(face.document_jpeg));
  EXPECT_EQ(face.portrait_jpeg, "");
}

TEST(Pictures, APageWithNoHeadGivesNoPortrait) {
  for (const char* path : {"samples/passport.jpg", "samples/passport-12mp.jpg", "barcodes/angle.jpg"}) {
    const Face face = face_of(path);
    EXPECT_LE(colours_of(face.document_jpeg).cols, 1600) << path;
    EXPECT_EQ(face.portrait_jpeg, "") << path;
  }
}

TEST(Pictures, AreCutOnlyOnRequest) {
  for (const bool portrait : {false, true}) {
    for (const bool document : {false, true}) {
      const Face face = face_of("pictures/scan.jpg", {kToday, Mode::kZone, portrait, document});
      EXPECT_EQ(face.portrait_jpeg.empty(), !portrait);
      EXPECT_EQ(face.document_jpeg.empty(), !document);
    }
  }
  EXPECT_EQ(face_of("samples/no-document.jpg").document_jpeg, "");
}

TEST(Pictures, ACropLeavesOutWhatIsBeyondTheFrame) {
  const cv::Size strip = decoded(load_fixture("formats/colour.png"), Detail::kFull).size();
  EXPECT_LT(colours_of(face_of("formats/colour.png").document_jpeg).rows, 1.5 * strip.height);
}

TEST(Pictures, EveryFormatGivesItsColours) {
  const auto mean_colour = [](const File& file) { return cv::mean(decoded(file, Detail::kColour)); };
  const cv::Scalar tinted = mean_colour(load_fixture("formats/colour.png"));
  const cv::Scalar grey = mean_colour(load_fixture("formats/grey.png"));
  ASSERT_GT(std::abs(tinted[0] - tinted[2]), 4);
  int files_in_colour = 0;
  for (const auto& entry : std::filesystem::directory_iterator(IDLENS_FIXTURES "/formats")) {
    const File file = load_fixture(entry.path());
    const cv::Scalar mean = mean_colour(file);
    const bool is_tinted = cv::norm(mean - tinted) < cv::norm(mean - grey);
    if (is_tinted) {
      ++files_in_colour;
      EXPECT_NEAR(mean[0] - mean[2], tinted[0] - tinted[2], 4) << entry.path();
    }
    EXPECT_NEAR(mean.dot({0.299, 0.587, 0.114}), cv::mean(decoded(file, Detail::kFull))[0], 8)
        << entry.path();
  }
  EXPECT_GE(files_in_colour, 10);
}

TEST(Heads, NoiseAndTinyImagesHaveNone) {
  cv::RNG random(45);
  for (const cv::Size size : {cv::Size(1, 1), {400, 19}, {42, 42}, {400, 280}}) {
    cv::Mat1b noise(size);
    random.fill(noise, cv::RNG::UNIFORM, 0, 256);
    EXPECT_TRUE(find_heads(noise, 42).empty());
  }
}

}  // namespace
}  // namespace idlens::ocr
