#include "server/rest/multipart.h"

#include <gmock/gmock.h>

#include <random>

namespace idlens::server::rest {
namespace {

using Parts = std::vector<std::pair<std::string, std::string>>;

constexpr std::string_view kType = "multipart/form-data; boundary=edge";

Parts parts_of(std::string_view type, std::string_view body) {
  const auto split = split_form(type, body);
  Parts parts;
  for (const FormPart& part : std::get<0>(split)) parts.emplace_back(part.name, part.content);
  return parts;
}

TEST(MultipartTest, TakesHeadersAsEachClientWritesThem) {
  const std::string_view body =
      "preamble\r\n--a b\r\nContent-Type: image/jpeg\r\n"
      "Content-Disposition: form-data; name=image; filename=a.jpg; filename*=utf-8''a.jpg\r\n\r\none\r\n"
      "--a b \r\ncontent-disposition:form-data;filename=\"x; name=wrong\"; NAME=\"back_image\"\r\n\r\n\r\n"
      "--a b--\r\nepilogue";
  EXPECT_EQ(parts_of(R"(Multipart/Form-Data; charset=utf-8; Boundary="a b")", body),
            (Parts{{"image", "one"}, {"back_image", ""}}));
}

TEST(MultipartTest, AnyBytesComeBackAsTheyWereSentAndNoShorterBodyIsTaken) {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    Parts sent(1 + random() % 3);
    std::string body;
    for (auto& [name, content] : sent) {
      name = "part" + std::to_string(random() % 10);
      for (auto count = random() % 30; count > 0; --count)
        content += std::string_view("\r\n-edg\0\"", 8)[random() % 8];
      body.append("--edge\r\nContent-Disposition: form-data; name=\"").append(name).append("\"\r\n\r\n");
      body.append(content).append("\r\n");
    }
    body += "--edge--";
    EXPECT_EQ(parts_of(kType, body), sent);
    body.resize(random() % body.size());
    EXPECT_TRUE(std::holds_alternative<Failure>(split_form(kType, body))) << body;
  }
}

TEST(MultipartTest, NamesWhatIsWrong) {
  const auto message = [](std::string_view type, const std::string& body) {
    return std::get<Failure>(split_form(type, body)).message;
  };
  std::string many;
  for (std::size_t count = 0; count <= kMaxFormParts; ++count)
    many += "--edge\r\nContent-Disposition: form-data; name=a\r\n\r\n\r\n";
  EXPECT_THAT(message("multipart/form-data", ""), ::testing::HasSubstr("no boundary"));
  EXPECT_THAT(message(kType, "--edge\r\n\r\ntext\r\n--edge--"), ::testing::HasSubstr("no name"));
  EXPECT_THAT(message(kType, many + "--edge--"), ::testing::HasSubstr("over 16 parts"));
}

}  // namespace
}  // namespace idlens::server::rest
