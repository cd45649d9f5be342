#include "mrz/native_names.h"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace idlens::mrz {
namespace {

constexpr std::string_view kRussianPrinted = "ABVGDE2JZIQKLMNOPRSTUFHC34WXY9678";
constexpr std::string_view kRussianCyrillic = "АБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ";
constexpr std::size_t kCyrillicBytes = 2;
constexpr std::array<std::string_view, kRussianPrinted.size()> kRussianLatin{
    "A", "B", "V", "G", "D", "E",  "E",  "ZH", "Z",  "I",    "I",  "K", "L", "M", "N",  "O", "P",
    "R", "S", "T", "U", "F", "KH", "TS", "CH", "SH", "SHCH", "IE", "Y", "",  "E", "IU", "IA"};

/// Keeps conversion state, so each thread needs its own.
class GbkDecoder {
 public:
  GbkDecoder() = default;
  GbkDecoder(const GbkDecoder&) = delete;
  GbkDecoder& operator=(const GbkDecoder&) = delete;
  ~GbkDecoder() {
    if (is_open()) iconv_close(converter_);
  }

  std::optional<std::string> decode(std::string bytes) {
    if (!is_open()) return std::nullopt;
    std::string text(bytes.size() * 2, '\0');
    char* input = bytes.data();
    char* output = text.data();
    std::size_t input_left = bytes.size();
    std::size_t output_left = text.size();
    if (iconv(converter_, &input, &input_left, &output, &output_left) != 0) return std::nullopt;
    text.resize(text.size() - output_left);
    return text;
  }

 private:
  [[nodiscard]] bool is_open() const { return reinterpret_cast<std::intptr_t>(converter_) != -1; }

  iconv_t converter_ = iconv_open("UTF-8", "GBK");
};

}  // namespace

RussianName decode_russian_name(std::string_view printed) {
  RussianName name;
  for (const char character : printed) {
    const std::size_t index = kRussianPrinted.find(character);
    if (index == std::string_view::npos) {
      name.cyrillic += character;
      name.latin += character;
    } else {
      name.cyrillic += kRussianCyrillic.substr(index * kCyrillicBytes, kCyrillicBytes);
      name.latin += kRussianLatin[index];
    }
  }
  return name;
}

std::optional<std::string> decode_chinese_name(std::string_view optional_data) {
  constexpr std::size_t kLettersPerCharacter = 4;
  constexpr std::size_t kNameLetters = 12;
  const std::string_view letters = optional_data.substr(0, std::min(optional_data.find(' '), kNameLetters));
  const auto is_hex_letter = [](char letter) { return letter >= 'A' && letter <= 'P'; };
  if (letters.empty() || letters.size() % kLettersPerCharacter != 0 ||
      !std::ranges::all_of(letters, is_hex_letter)) {
    return std::nullopt;
  }
  std::string bytes;
  for (std::size_t i = 0; i < letters.size(); i += 2) {
    // A first byte below 0x80 would be ASCII, control characters included, and no Chinese character.
    if (i % kLettersPerCharacter == 0 && letters[i] < 'I') return std::nullopt;
    bytes += static_cast<char>((letters[i] - 'A') * 16 + (letters[i + 1] - 'A'));
  }
  thread_local GbkDecoder decoder;
  return decoder.decode(bytes);
}

}  // namespace idlens::mrz
