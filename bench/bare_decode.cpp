// The benchmark's floor: decodes the file on standard input to grey, and does nothing else with it.
// Usage: bare_decode RUNS < FILE. Prints the milliseconds of each run.
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <vector>

#include "ocr/decode/decode_image.h"

int main(int argc, char** argv) {
  const std::vector<std::uint8_t> file(std::istreambuf_iterator<char>(std::cin), {});
  for (int runs = argc > 1 ? std::atoi(argv[1]) : 1; runs > 0; --runs) {
    const auto start = std::chrono::steady_clock::now();
    const auto image = idlens::ocr::decode_image(file, idlens::ocr::Detail::kFull);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (const auto* error = std::get_if<idlens::ocr::ImageError>(&image)) {
      std::cerr << error->message << '\n';
      return EXIT_FAILURE;
    }
    std::cout << time.count() << '\n';
  }
}
