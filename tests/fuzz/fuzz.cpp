#include "tests/fuzz/fuzz.h"

#include <sanitizer/common_interface_defs.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstdlib>
#include <cwchar>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  idlens::fuzz::test_input({reinterpret_cast<const char*>(data), size});
  return 0;
}

namespace idlens::fuzz {

void fail(const char* condition, const char* file, int line) {
  // Not through stderr, which a run closes to silence the server's log.
  __sanitizer_report_error_summary(
      (std::string(file) + ':' + std::to_string(line) + ": this does not hold: " + condition).c_str());
  std::abort();
}

std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

bool is_plain_text(std::string_view text) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  uselocale(utf8);
  std::mbstate_t state{};
  while (!text.empty()) {
    wchar_t point = 0;
    const std::size_t length = std::mbrtowc(&point, text.data(), text.size(), &state);
    if (length > text.size() || point < ' ' || (point >= 0x7f && point < 0xa0) || point > 0x10ffff)
      return false;
    text.remove_prefix(length);
  }
  return true;
}

bool is_full_date(std::string_view text) {
  const auto fits = [](char found, char form) {
    return form == '9' ? found >= '0' && found <= '9' : found == form;
  };
  if (!std::ranges::equal(text, std::string_view("9999-99-99"), fits)) return false;
  const auto number = [&](int start, int length) {
    return std::stoi(std::string(text.substr(start, length)));
  };
  const int year = number(0, 4);
  const int month = number(5, 2);
  const int day = number(8, 2);
  const bool is_leap = year % 400 == 0 || (year % 4 == 0 && year % 100 != 0);
  const std::array lengths{31, is_leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  return month >= 1 && month <= 12 && day >= 1 && day <= lengths[month - 1];
}

bool is_partial_date(std::string_view text) {
  std::string date(text);
  if (date.starts_with("XXXX")) date.replace(0, 4, "2000");
  for (std::size_t at = date.find("-XX"); at != std::string::npos; at = date.find("-XX"))
    date.replace(at, 3, "-01");
  return is_full_date(date);
}

}  // namespace idlens::fuzz
