#include "server/base64.h"

#include <gtest/gtest.h>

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
