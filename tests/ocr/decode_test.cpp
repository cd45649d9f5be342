// Files as they are saved, and as they arrive broken.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <opencv2/imgproc.hpp>
#include <random>

#include "ocr/decode/decode_image.h"
#include "ocr/read_image.h"
#include "tests/ocr/fixtures.h"

namespace idlens::ocr {
namespace {

using Code = ImageError::Code;
using testing::HasSubstr;

std::vector<std::filesystem::path> format_fixtures() {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(IDLENS_FIXTURES "/formats")) {
    paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  EXPECT_GE(paths.size(), 30);
  return paths;
}

File bytes_of(std::string_view text) { return {text.begin(), text.end()}; }

/// An eight-bit grey BMP that claims this size and holds `pixel_bytes` of noise.
File bitmap(std::uint32_t width, std::uint32_t height, std::size_t pixel_bytes) {
  constexpr std::uint32_t kHeaders = 54 + 1024;
  File file = bytes_of("BM");
  const auto put = [&](std::uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8) file.push_back(word >> shift);
  };
  const std::uint32_t size = kHeaders + pixel_bytes;
  for (const std::uint32_t word :
       {size, 0U, kHeaders, 40U, width, height, 0x80001U, 0U, 0U, 0U, 0U, 256U, 0U}) {
    put(word);
  }
  for (std::uint32_t grey = 0; grey < 256; ++grey) put(grey * 0x010101);
  std::minstd_rand noise(width);
  std::generate_n(std::back_inserter(file), pixel_bytes, std::ref(noise));
  return file;
}

TEST(Decode, EveryFormatAndOrientationGivesTheSameTextInTheSamePlace) {
  const Quad expected = read(load_fixture("formats/grey.png")).cells.at(0).at(5).box;
  EXPECT_LT(expected[0].x, expected[1].x);
  EXPECT_LT(expected[0].y, expected[3].y);
  for (const auto& path : format_fixtures()) {
    SCOPED_TRACE(path.filename());
    const Reading reading = read(load_fixture(path));
    EXPECT_EQ(reading.verdict, Verdict::kPassed);
    ASSERT_EQ(reading.lines, kPassport);
    for (int corner = 0; corner < 4; ++corner) {
      EXPECT_NEAR(reading.cells[0][5].box[corner].x, expected[corner].x, 1.5);
      EXPECT_NEAR(reading.cells[0][5].box[corner].y, expected[corner].y, 1.5);
    }
  }
}

TEST(Decode, TranslucentPixelsAreLaidOverWhite) {
  const cv::Mat1b expected(255 - (255 - decoded_fixture("formats/grey.png")) * (235 / 255.0));
  EXPECT_LE(cv::norm(decoded_fixture("formats/translucent.tif"), expected, cv::NORM_INF), 2);
}

TEST(Decode, AHeicHasTheColoursOfItsSource) {
  for (const auto& [heic, source] : {std::pair("colour.heic", "colour.png"),
                                     {"10-bit.heic", "grey.png"},
                                     {"transparent.heic", "transparent.png"}}) {
    const cv::Mat expected = decoded_fixture(std::string("formats/") + source, Detail::kColour);
    const cv::Mat pixels = decoded_fixture(std::string("formats/") + heic, Detail::kColour);
    EXPECT_LT(cv::norm(pixels, expected, cv::NORM_L1) / expected.total() / 3, 3) << heic;
  }
}

TEST(Decode, BoxesInALargeJpegAreInItsOwnPixels) {
  const Reading reading = read(load_fixture("samples/passport-12mp.jpg"));
  ASSERT_EQ(reading.lines, kPassport);
  const Quad& middle = reading.cells[0][22].box;
  EXPECT_NEAR(std::hypot(middle[1].x - middle[0].x, middle[1].y - middle[0].y), 48, 2);
}

TEST(Decode, WithLittleMemoryAPictureIsReducedAndWithLessItIsRefused) {
  const std::int64_t unlimited = most_decode_bytes();
  for (const auto& path : format_fixtures()) {
    if (path.extension() == ".pdf") continue;
    SCOPED_TRACE(path.filename());
    const File file = load_fixture(path);
    const Page page = std::get<std::vector<Page>>(open_pages(file)).front();
    for (const Detail detail : {Detail::kFull, Detail::kColour}) {
      const cv::Mat whole = std::get<DecodedImage>(page(detail)).pixels;
      DecodedImage image{.reduction = {8, 8}};
      for (std::int64_t limit = 0; image.reduction.width > 2; limit += whole.rows * whole.cols / 2) {
        image.memory.reset();
        limit_decode_memory(limit, 1);
        const auto decoded = page(detail);
        if (const auto* error = std::get_if<ImageError>(&decoded)) {
          ASSERT_THAT(error->message, HasSubstr("memory to decode"));
        } else {
          image = std::get<DecodedImage>(decoded);
        }
      }
      image.memory.reset();
      limit_decode_memory(unlimited, 1);
      EXPECT_EQ(image.reduction, cv::Size2f(2, 2));
      EXPECT_EQ(image.stored_size, whole.size());
      cv::Mat expected;
      cv::resize(whole, expected, image.pixels.size(), 0, 0, cv::INTER_AREA);
      EXPECT_LT(cv::norm(image.pixels, expected, cv::NORM_L1) / expected.total() / expected.channels(), 12);
    }
  }
}

TEST(Decode, AHeicThatIsCodedLargerThanItStatesIsRefused) {
  File file = load_fixture("formats/colour.heic");
  const std::size_t width = std::string(file.begin(), file.end()).find("ispe") + 8;
  std::ranges::copy(std::array{0, 0, 0, 64}, &file[width]);
  EXPECT_EQ(refusal(file).code, Code::kDamaged);
}

TEST(Decode, ATruncatedFileIsRefused) {
  for (const auto& path : format_fixtures()) {
    const File whole = load_fixture(path);
    for (const std::size_t kept : {std::size_t{14}, whole.size() / 3, whole.size() * 9 / 10}) {
      const auto result = read_image(std::span(whole).first(kept), {kToday, Mode::kZone});
      const auto* error = std::get_if<ImageError>(&result);
      ASSERT_NE(error, nullptr) << path.filename() << " cut to " << kept;
      EXPECT_EQ(error->code, Code::kDamaged);
      EXPECT_THAT(error->message, HasSubstr("truncated"));
    }
  }
}

TEST(Decode, AJpegThatLacksOnlyItsEndMarkerIsRead) {
  File file = load_fixture("samples/passport.jpg");
  file.resize(file.size() - 2);
  EXPECT_EQ(read(file).lines, kPassport);
}

TEST(Decode, ADamagedByteNeverGivesAWrongPass) {
  std::mt19937 random(1);
  for (const auto& path : format_fixtures()) {
    for (int round = 0; round < 6; ++round) {
      File file = load_fixture(path);
      file[random() % (round < 3 ? 200 : file.size())] ^= 1 << random() % 8;
      const auto result = read_image(file, {kToday, Mode::kZone});
      const auto* faces = std::get_if<std::vector<Face>>(&result);
      const Reading* reading = faces == nullptr ? nullptr : &faces->front().zone;
      if (reading == nullptr || reading->verdict != Verdict::kPassed) continue;
      EXPECT_EQ(reading->lines, kPassport) << path.filename();
    }
  }
}

TEST(Decode, WhatIsNoImageIsNamed) {
  EXPECT_EQ(refusal({}).code, Code::kEmpty);
  EXPECT_EQ(refusal(bytes_of("Dear Sir or Madam")).code, Code::kUnknownFormat);
  EXPECT_THAT(refusal(bytes_of("GIF89a")).message, HasSubstr("GIF"));
  EXPECT_THAT(refusal(bytes_of("PK\3\4")).message, HasSubstr("ZIP"));

  File run_lengths = bitmap(4, 4, 16);
  run_lengths[30] = 1;
  EXPECT_THAT(refusal(run_lengths).message, HasSubstr("compression"));
}

TEST(Decode, SizeIsRefusedFromTheHeader) {
  EXPECT_EQ(refusal(File(kMaxImageBytes + 1)).code, Code::kTooManyBytes);
  EXPECT_EQ(refusal(bitmap(20'000, 20'000, 100)).code, Code::kTooManyPixels);

  File jpeg = load_fixture("samples/passport.jpg");
  const File start_of_frame{0xFF, 0xC0};
  std::fill_n(std::search(jpeg.begin(), jpeg.end(), start_of_frame.begin(), start_of_frame.end()) + 5, 4,
              0x7F);
  EXPECT_EQ(refusal(jpeg).code, Code::kTooManyPixels);
}

TEST(Decode, AnImageOfAnyShapeIsSearched) {
  const std::pair<int, int> sizes[] = {{4, 1}, {4, 40'000}, {40'000, 1}, {40'000, 9}, {132, 131}, {644, 645}};
  for (const auto& [width, height] : sizes) {
    EXPECT_EQ(read(bitmap(width, height, width * height)).verdict, Verdict::kAbsent)
        << width << 'x' << height;
  }
}

}  // namespace
}  // namespace idlens::ocr
