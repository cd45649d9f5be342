// Prints the fields of each zone that passes: read_photo < passport.jpg
#include <ocr/read_image.h>

#include <iostream>
#include <iterator>

int main() {
  using namespace idlens::ocr;
  const std::vector<std::uint8_t> file(std::istreambuf_iterator<char>(std::cin), {});
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  const auto result = read_image(file, {.today = today, .mode = Mode::kZone});
  const auto* faces = std::get_if<std::vector<Face>>(&result);
  if (faces == nullptr) return 1;  // It holds an ImageError, with a message.
  for (const Face& face : *faces) {
    if (face.zone.verdict != Verdict::kPassed || !face.zone.document) continue;
    for (const auto& field : face.zone.document->fields)
      std::cout << field.name << ": " << field.value.value_or("") << '\n';
  }
}
