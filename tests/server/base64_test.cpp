#include "server/base64.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <functional>
#include <random>

namespace idlens::server {
namespace {

TEST(Base64Test, MatchesTheVectorsOfRfc4648) {
  for (const auto& [bytes, text] :
       {std::pair{"", ""}, {"f", "Zg=="}, {"fo", "Zm8="}, {"foobar", "Zm9vYmFy"}}) {
    EXPECT_EQ(encode_base64(bytes), text);
    EXPECT_EQ(decode_base64(text), bytes);
  }
}

TEST(Base64Test, RefusesEveryForeignByteInEveryPosition) {
  const std::string valid = "Zm9vYmFyZm9v";
  for (int byte = 0; byte < 256; ++byte) {
    if (std::isalnum(byte) != 0 || byte == '+' || byte == '/') continue;
    for (std::size_t at = 0; at < valid.size() - (byte == '=' ? 1 : 0); ++at) {
      std::string text = valid;
      text[at] = static_cast<char>(byte);
      EXPECT_EQ(decode_base64(text), std::nullopt) << "byte " << byte << " at " << at;
    }
  }
}

/// Runs the check with each instruction set that this machine has.
void with_each_target(const std::function<void()>& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Base64Test, DecodesWhatWasEncodedAtEveryLength) {
  with_each_target([] {
    std::mt19937 random(1);
    for (std::string bytes; bytes.size() < 2400; bytes += static_cast<char>(random()))
      ASSERT_EQ(decode_base64(encode_base64(bytes)), bytes) << bytes.size();
  });
}

TEST(Base64Test, RefusesEveryForeignByteInALongText) {
  with_each_target([] {
    for (int byte = 0; byte < 256; ++byte) {
      const bool is_digit = std::isalnum(byte) != 0 || byte == '+' || byte == '/';
      for (std::size_t at = 0; at < 2100; at += 31) {
        std::string text(2200, 'A');
        text[at] = static_cast<char>(byte);
        ASSERT_EQ(decode_base64(text).has_value(), is_digit) << "byte " << byte << " at " << at;
      }
    }
  });
}

TEST(Base64Test, TakesTheFormsThatToolsWriteOnlyWhenLenient) {
  for (const char* text : {"+/+/Zg", "-_-_Zg==", "+/+/\r\nZg==\n", "data:image/jpeg;base64,+/+/Zg=="}) {
    EXPECT_EQ(decode_base64_leniently(text),
              "\xFB\xFF\xBF"
              "f")
        << text;
    EXPECT_EQ(decode_base64(text), std::nullopt) << text;
  }
  for (const char* text : {"Zm9vY", "====", "=", "Zg==Zg==", "data:text/plain,foo", "Zm9v..."}) {
    EXPECT_EQ(decode_base64_leniently(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace idlens::server
