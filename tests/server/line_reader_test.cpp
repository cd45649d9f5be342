#include "server/mcp/line_reader.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "storage/file_descriptor.h"

namespace idlens::server::mcp {
namespace {

TEST(LineReaderTest, GivesTheSameLinesHoweverTheBytesAreCutUp) {
  constexpr std::size_t kLimit = 20;
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::string> expected;
    std::string text;
    for (char letter = 'a'; letter < 'k'; ++letter) {
      const std::string line(1 + random() % 30, letter);
      text += line + '\n';
      expected.push_back(line.size() > kLimit ? "too long" : line);
    }
    if (trial % 2 == 0) text.pop_back();

    std::array<int, 2> ends{};
    ASSERT_EQ(::pipe(ends.data()), 0);
    const storage::FileDescriptor input(ends[0]);
    std::optional<storage::FileDescriptor> output(std::in_place, ends[1]);
    LineReader reader(input.get(), kLimit);
    std::vector<std::string> lines;
    for (LineReader::Step step{LineReader::Event::kNothingYet}; step.event != LineReader::Event::kEnd;) {
      if (!text.empty()) text.erase(0, ::write(ends[1], text.data(), 1 + random() % text.size()));
      if (text.empty()) output.reset();
      step = reader.next({});
      if (step.event == LineReader::Event::kLine) lines.emplace_back(step.line);
      if (step.event == LineReader::Event::kLineTooLong) lines.emplace_back("too long");
    }
    EXPECT_EQ(lines, expected) << trial;
  }
}

}  // namespace
}  // namespace idlens::server::mcp
