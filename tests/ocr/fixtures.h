// The rendered images under fixtures/, and their truth.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "ocr/decode/decode_image.h"
#include "ocr/reading.h"

namespace idlens::ocr {

inline constexpr std::chrono::year_month_day kToday = std::chrono::year(2027) / 1 / 1;

/// The zone of the sample passport.
inline const mrz::Lines kPassport = {"P<UTOVARNELL<<ODILE<MARGIT<<<<<<<<<<<<<<<<<<",
                                     "Q47T209184UTO8103170F3108099KX55120<<<<<<<48"};

using File = std::vector<std::uint8_t>;

/// By its path under fixtures/.
File load_fixture(const std::filesystem::path& path);

/// The pixels of its first page.
cv::Mat decoded_fixture(const std::filesystem::path& path, Detail detail = Detail::kFull);

/// Throws when the file is refused.
Reading read(const File& file);

/// Throws when the file is read.
ImageError refusal(const File& file);

struct ZoneFixture {
  std::string file;
  std::string group;
  std::string layout;
  mrz::Lines lines;
  std::string cut;
  std::string issue;
  Reading reading;
};

/// Every image of fixtures/zones, read once for all the tests.
const std::vector<ZoneFixture>& zone_fixtures();

}  // namespace idlens::ocr
