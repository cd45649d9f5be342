#include "tests/ocr/fixtures.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "ocr/read_image.h"

namespace idlens::ocr {

File load_fixture(const std::filesystem::path& path) {
  const std::filesystem::path whole = IDLENS_FIXTURES / path;
  File file(std::filesystem::file_size(whole));
  std::ifstream(whole, std::ios::binary).read(reinterpret_cast<char*>(file.data()), std::ssize(file));
  return file;
}

cv::Mat decoded_fixture(const std::filesystem::path& path, Detail detail) {
  const File file = load_fixture(path);
  return std::get<DecodedImage>(std::get<std::vector<Page>>(open_pages(file)).front()(detail)).pixels;
}

Reading read(const File& file) {
  return std::get<std::vector<Face>>(read_image(file, {kToday, Mode::kZone})).front().zone;
}

ImageError refusal(const File& file) { return std::get<ImageError>(read_image(file, {kToday, Mode::kZone})); }

const std::vector<ZoneFixture>& zone_fixtures() {
  static const std::vector<ZoneFixture> fixtures = [] {
    std::vector<ZoneFixture> all;
    std::ifstream manifest(IDLENS_FIXTURES "/zones/manifest.jsonl");
    for (std::string line; std::getline(manifest, line);) {
      const nlohmann::json row = nlohmann::json::parse(line);
      const std::string file = row.at("file");
      all.push_back({file, row.at("group"), row.value("layout", ""), row.value("mrz", mrz::Lines()),
                     row.value("cut", ""), row.value("issue", ""), read(load_fixture("zones/" + file))});
    }
    return all;
  }();
  return fixtures;
}

}  // namespace idlens::ocr
