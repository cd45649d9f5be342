// Which side's portrait and crop a result gives.
#include "tests/server/faces.h"

namespace idlens::server::test {
namespace {

FoundFace pictured(FoundFace face, const std::string& bytes, float portrait_share) {
  face.document_jpeg = bytes;
  face.portrait_jpeg = portrait_share > 0 ? bytes + bytes : "";
  face.portrait_share = portrait_share;
  return face;
}

std::string images_of(const FoundFace& front, const FoundFace& back) {
  return to_text(scan_sides(front, back)["images"]);
}

TEST(Images, ComeFromTheSideWithTheLargestPortrait) {
  EXPECT_EQ(
      images_of(pictured(card_front(), "foo", 0.2F), pictured(card_back(), "bar", 0.05F)),
      R"({"main_photo":"data:image/jpeg;base64,Zm9vZm9v","document_crop":"data:image/jpeg;base64,Zm9v"})");
}

TEST(Images, NeverComeFromAnotherPersonsDocument) {
  const FoundFace other = card_back({.name = "VARNELL<<ODILE", .number = "Q47T20918", .birth = "810317"});
  EXPECT_EQ(images_of(pictured(card_back(), "bar", 0), pictured(other, "foo", 0.2F)),
            R"({"main_photo":null,"document_crop":"data:image/jpeg;base64,YmFy"})");
}

}  // namespace
}  // namespace idlens::server::test
