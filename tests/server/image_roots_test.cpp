#include "server/service/image_roots.h"

#include <gtest/gtest.h>

#include <thread>

#include "tests/temporary_folder.h"

namespace idlens::server {
namespace {

namespace fs = std::filesystem;

class ImageRootsTest : public ::testing::Test {
 protected:
  ImageRootsTest() {
    for (const char* name : {"root/sub", "root-twin", "second"}) fs::create_directories(folder / name);
    std::ofstream(folder / "root/sub/photo") << "inside";
    std::ofstream(folder / "second/other") << "second";
    std::ofstream(folder / "root-twin/photo") << "outside";
    fs::create_symlink("root", folder / "alias");
    roots = std::get<ImageRoots>(ImageRoots::open({folder / "alias", folder / "second/"}));
  }

  [[nodiscard]] std::string read(const std::string& path) const {
    const Outcome<std::string> file = roots.read(path);
    const auto* failure = std::get_if<Failure>(&file);
    return failure != nullptr ? failure->message : std::get<std::string>(file);
  }

  testing::TemporaryFolder folder;
  ImageRoots roots;
};

TEST_F(ImageRootsTest, ReadsByEveryPathThatStaysInside) {
  fs::create_symlink("sub/photo", folder / "root/link");
  for (const fs::path& path : {fs::path("sub/photo"), fs::path("sub/../link"), folder / "root/sub/photo",
                               folder / "alias/sub/photo"}) {
    EXPECT_EQ(read(path), "inside") << path;
  }
  EXPECT_EQ(read("other"), "second");
  EXPECT_EQ(read(folder / "second/other"), "second");
}

TEST_F(ImageRootsTest, TakesAFileUrlAndTheHomeFolderButNoWayOutByThem) {
  std::ofstream(folder / "second/my é") << "spaced";
  EXPECT_EQ(read("file://" + (folder / "second/my%20%C3%A9").string()), "spaced");
  EXPECT_EQ(read("file://" + (folder / "second/%2e%2e/root-twin/photo").string()), read("none"));
  EXPECT_EQ(read("file://" + (folder / "second/other%00x").string()), read("none"));
  ::setenv("HOME", (folder / "").c_str(), 1);
  roots = std::get<ImageRoots>(ImageRoots::open({"~/second"}));
  EXPECT_EQ(read("~/second/other"), "second");
  EXPECT_EQ(read("~/root-twin/photo"), read("none"));
}

TEST_F(ImageRootsTest, FindsANameHoweverItsAccentsAreEncoded) {
  const std::string composed = "\u00e9";
  const std::string decomposed = "e\u0301";
  fs::create_directories(folder / composed / decomposed);
  std::ofstream(folder / composed / decomposed / composed) << "composed";
  roots = std::get<ImageRoots>(ImageRoots::open({folder / composed}));
  for (const fs::path typed : {composed, decomposed}) {
    EXPECT_EQ(read(typed / typed), "composed");
    EXPECT_EQ(read(folder / typed / typed / typed), "composed");
  }
  std::ofstream(folder / composed / decomposed / decomposed) << "decomposed";
  EXPECT_EQ(read(composed + "/" + composed), "composed");
  EXPECT_EQ(read(composed + "/" + decomposed), "decomposed");
  EXPECT_EQ(read("\xff"), read("missing"));
}

TEST_F(ImageRootsTest, EveryWayOutLooksLikeAMissingFile) {
  fs::create_symlink("../root-twin", folder / "root/relative");
  fs::create_symlink(folder / "root-twin/photo", folder / "root/absolute");
  for (const fs::path& path :
       {fs::path("../root-twin/photo"), fs::path("relative/photo"), fs::path("absolute"),
        folder / "root-twin/photo", folder / "root/../root-twin/photo", fs::path(""),
        fs::path(std::string("sub/photo\0.jpg", 14))}) {
    EXPECT_EQ(read(path), read("missing")) << path;
  }
}

TEST_F(ImageRootsTest, ALinkSwappedInMidwayNeverLeadsOut) {
  const std::jthread swapper([this](const std::stop_token& stop) {
    for (bool out = true; !stop.stop_requested(); out = !out) {
      fs::create_symlink(out ? "../root-twin" : "sub", folder / "root/next");
      fs::rename(folder / "root/next", folder / "root/door");
    }
  });
  for (int i = 0; i < 5000; ++i) ASSERT_NE(read("door/photo"), "outside");
}

}  // namespace
}  // namespace idlens::server
