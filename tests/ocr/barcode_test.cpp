#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "ocr/barcode/read_barcode.h"
#include "ocr/barcode/unblur.h"
#include "ocr/decode/decode_image.h"
#include "ocr/read_image.h"
#include "ocr/read_page.h"
#include "tests/ocr/fixtures.h"

namespace idlens::ocr {
namespace {

Face face_of(const std::string& file, Mode mode) {
  return std::get<std::vector<Face>>(read_image(load_fixture("barcodes/" + file), {kToday, mode})).front();
}

TEST(Barcode, IsReadAndOutlinedInEveryCondition) {
  std::ifstream manifest(IDLENS_FIXTURES "/barcodes/manifest.jsonl");
  int pictures = 0;
  for (std::string line; std::getline(manifest, line); ++pictures) {
    const nlohmann::json row = nlohmann::json::parse(line);
    const std::string file = row.at("file");
    const std::optional<Barcode> barcode = read_barcode(Pyramid(decoded_fixture("barcodes/" + file)));
    EXPECT_EQ(barcode.has_value(), !row.at("barcode").empty()) << file;
    if (!barcode) continue;
    std::map<std::string_view, std::string> values;
    for (const ReadField& field : barcode->fields) values[field.name] = field.value;
    for (const auto& [name, value] : row.at("barcode").items())
      EXPECT_EQ(values[name], value.get<std::string>()) << file;
    for (std::size_t i = 0; i < barcode->outline.size(); ++i) {
      const std::array<float, 2> corner = row.at("outline").at(i);
      EXPECT_LT(std::hypot(barcode->outline[i].x - corner[0], barcode->outline[i].y - corner[1]), 10) << file;
    }
  }
  EXPECT_GE(pictures, 18);
}

TEST(Barcode, IsReadInFullModeOnly) {
  const Face face = face_of("plain.jpg", Mode::kFull);
  EXPECT_EQ(face.kind, "driver_license");
  ASSERT_FALSE(face.barcode.empty());
  EXPECT_EQ(face.barcode.front().confidence, Confidence::kHigh);
  EXPECT_TRUE(face.barcode.front().box);
  EXPECT_TRUE(face_of("plain.jpg", Mode::kZone).is_empty());
}

TEST(Barcode, DoesNotHideWhatLiesBesideIt) {
  const cv::Mat1b back = decoded_fixture("barcodes/plain.jpg");
  for (const std::string other : {"licence-america.jpg", "card-back.jpg"}) {
    const cv::Mat1b front = decoded_fixture("print/" + other);
    cv::Mat1b sheet(back.rows + front.rows, std::max(back.cols, front.cols), 255);
    back.copyTo(sheet(cv::Rect({}, back.size())));
    front.copyTo(sheet(cv::Rect({0, back.rows}, front.size())));
    const std::vector<Face> faces = read_page(sheet, {kToday});
    ASSERT_EQ(faces.size(), 2) << other;
    EXPECT_TRUE(other == "card-back.jpg" ? faces[0].zone.verdict == Verdict::kPassed
                                         : faces[0].print.size() > 3)
        << other;
    EXPECT_FALSE(faces[1].barcode.empty()) << other;
  }
}

TEST(Barcode, HalfASymbolGivesNothing) {
  const cv::Mat1b whole = decoded_fixture("barcodes/tight.jpg");
  for (const cv::Mat1b& half :
       {cv::Mat1b(whole.colRange(0, whole.cols / 2)), cv::Mat1b(whole.rowRange(0, whole.rows / 2))})
    EXPECT_FALSE(read_barcode(Pyramid(half)));
}

TEST(Barcode, NoiseOfAnyShapeGivesNothing) {
  cv::RNG random(417);
  for (const cv::Size size : {cv::Size(1, 1), {17, 17}, {40000, 60}, {16, 900}, {800, 600}}) {
    // Stretched downwards, noise has the stripes of a symbol.
    cv::Mat1b noise(size.height, size.width);
    random.fill(noise, cv::RNG::UNIFORM, 0, 256);
    for (int y = 0; y < noise.rows; ++y) noise.row(y - y % 5).copyTo(noise.row(y));
    EXPECT_FALSE(read_barcode(Pyramid(noise)));
  }
}

TEST(Unblur, RestoresBarsThatBlurHasErased) {
  cv::RNG random(17);
  constexpr int kCodewords = 60;
  std::vector<std::uint8_t> truth;
  for (int codeword = 0; codeword < kCodewords; ++codeword) {
    std::vector<int> runs(8, 1);
    for (int spare = 9; spare > 0;) {
      if (int& run = runs[random.uniform(0, 8)]; run < 6) ++run, --spare;
    }
    for (int i = 0; i < 8; ++i) truth.insert(truth.end(), runs[i], i % 2 == 0 ? 0 : 255);
  }
  // With this spill a lone bar is exactly mid-grey.
  const auto count = static_cast<int>(truth.size());
  cv::Mat1f blurred(1, count);
  for (int x = 0; x < count; ++x)
    blurred(x) = (truth[(x + count - 1) % count] + 2 * truth[x] + truth[(x + 1) % count]) / 4.F - 127.5F;
  const cv::Mat1b restored = unblur(blurred, 0.25F);
  EXPECT_EQ(std::vector(restored.begin(), restored.end()), truth);
}

}  // namespace
}  // namespace idlens::ocr
