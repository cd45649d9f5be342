// What the fuzz targets share: libFuzzer's entry point, and checks that use none of the code under test.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

/// Stops the run, so that libFuzzer saves the input.
#define REQUIRE(...) ((__VA_ARGS__) ? void() : idlens::fuzz::fail(#__VA_ARGS__, __FILE__, __LINE__))

namespace idlens::fuzz {

inline constexpr std::chrono::year_month_day kToday = std::chrono::year(2027) / 1 / 1;

/// Each target defines this.
void test_input(std::string_view input);

[[noreturn]] void fail(const char* condition, const char* file, int line);

/// Removes the text up to the separator, and the separator, and returns the former.
std::string_view take_until(char separator, std::string_view& text);

/// Valid UTF-8 with no control character.
bool is_plain_text(std::string_view text);

/// YYYY-MM-DD, and in the calendar.
bool is_full_date(std::string_view text);

/// Like a full date, but any part may be all X.
bool is_partial_date(std::string_view text);

}  // namespace idlens::fuzz
