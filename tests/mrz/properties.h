// Random text, and a runner, for property tests.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>
#include <string>

namespace idlens::mrz::test {

inline const std::string kLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
inline const std::string kAlphanumerics = kLetters + "01234567890123456789";

inline int any_between(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

inline std::string any_text(const std::string& alphabet, int shortest, int longest) {
  return *rc::gen::container<std::string>(any_between(shortest, longest), rc::gen::elementOf(alphabet));
}

inline std::string any_date(int first_year, int last_year) {
  const auto two_digits = [](int number) { return std::to_string(100 + number).substr(1); };
  return std::to_string(any_between(first_year, last_year)) + '-' + two_digits(any_between(1, 12)) + '-' +
         two_digits(any_between(1, 28));
}

/// Runs a property with a fixed seed, so that a failure repeats.
template <typename Property>
void expect_property(Property property) {
  rc::detail::TestParams parameters;
  parameters.seed = 9303;
  parameters.maxSuccess = 500;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

}  // namespace idlens::mrz::test
