// The benchmark's floors: does one thing to the file on standard input, with no interface around it.
// Usage: engine decode|mrz|full RUNS < FILE. Prints the milliseconds of each run.
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <sstream>

#include "ocr/decode/decode_image.h"
#include "ocr/read_image.h"
#include "server/cli/allocator.h"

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

std::optional<ImageError> run_once(std::string_view step, Bytes file) {
  if (step == "decode") return decode_every_page(file);
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  const auto faces = read_image(file, {today, step == "mrz" ? Mode::kZone : Mode::kFull});
  const auto* error = std::get_if<ImageError>(&faces);
  return error != nullptr ? std::optional(*error) : std::nullopt;
}

}  // namespace
}  // namespace idlens::ocr

int main(int argc, char** argv) {
  if (argc != 3) return EXIT_FAILURE;
  idlens::server::keep_freed_memory();  // As the program does.
  std::ios::sync_with_stdio(false);
  std::ostringstream input;
  input << std::cin.rdbuf();
  const std::string_view file = input.view();
  for (int runs = std::atoi(argv[2]); runs > 0; --runs) {
    const auto start = std::chrono::steady_clock::now();
    const auto error =
        idlens::ocr::run_once(argv[1], {reinterpret_cast<const std::uint8_t*>(file.data()), file.size()});
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (error) {
      std::cerr << error->message << '\n';
      return EXIT_FAILURE;
    }
    std::cout << time.count() << '\n';
  }
}
