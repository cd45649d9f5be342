// The benchmark's floor: decodes the file on standard input to grey, and does nothing else with it.
// Usage: bare_decode RUNS < FILE. Prints the milliseconds of each run.
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <sstream>

#include "ocr/decode/decode_image.h"

namespace idlens::ocr {
namespace {

std::optional<ImageError> decode_every_page(Bytes file) {
  const auto opened = open_pages(file);
  const auto* pages = std::get_if<std::vector<Page>>(&opened);
  if (pages == nullptr) return *std::get_if<ImageError>(&opened);
  for (const Page& page : *pages) {
    const auto image = page(Detail::kFull);
    if (const auto* error = std::get_if<ImageError>(&image)) return *error;
  }
  return std::nullopt;
}

}  // namespace
}  // namespace idlens::ocr

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  std::ostringstream input;
  input << std::cin.rdbuf();
  const std::string_view file = input.view();
  for (int runs = argc > 1 ? std::atoi(argv[1]) : 1; runs > 0; --runs) {
    const auto start = std::chrono::steady_clock::now();
    const auto error =
        idlens::ocr::decode_every_page({reinterpret_cast<const std::uint8_t*>(file.data()), file.size()});
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (error) {
      std::cerr << error->message << '\n';
      return EXIT_FAILURE;
    }
    std::cout << time.count() << '\n';
  }
}
