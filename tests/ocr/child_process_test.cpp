// The limits and the isolation that Poppler's programs run under, shown with the system's own tools.
#include "ocr/decode/child_process.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/wait.h>

#include <future>
#include <random>

namespace idlens::ocr {
namespace {

using namespace std::chrono_literals;
using Ending = ChildResult::Ending;

constexpr ChildLimits kAmple{60s, 30s, 256 << 20, 8 << 20};

TEST(ChildProcess, ManyThreadsEachGetTheirOwnBytesBack) {
  std::vector<std::future<bool>> echoed(8);
  for (unsigned seed = 0; std::future<bool> & thread : echoed) {
    thread = std::async(std::launch::async, [seed = seed++] {
      std::string input(seed * seed * 30'001, '\0');
      std::ranges::generate(input, std::minstd_rand(seed));
      const ChildResult result = run_child({"cat"}, input, kAmple);
      return result.ending == Ending::kSucceeded && result.output == input;
    });
  }
  for (std::future<bool>& thread : echoed) EXPECT_TRUE(thread.get());
}

TEST(ChildProcess, TellsHowItEnded) {
  const std::string unread(4 << 20, 'x');
  EXPECT_EQ(run_child({"true"}, unread, kAmple).ending, Ending::kSucceeded);
  EXPECT_EQ(run_child({"false"}, unread, kAmple).ending, Ending::kFailed);
  EXPECT_EQ(run_child({"idlens-no-such-program"}, unread, kAmple).ending, Ending::kNotInstalled);
}

TEST(ChildProcess, IsStoppedAtALimitAndLeavesNoProcess) {
  EXPECT_EQ(run_child({"sleep", "600"}, "", {50ms, 30s, 256 << 20, 100}).ending, Ending::kStopped);
  EXPECT_EQ(run_child({"yes"}, "", kAmple).ending, Ending::kStopped);
  EXPECT_EQ(::waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(ChildProcess, TellsItsProcessorTimeEvenWhenStopped) {
  EXPECT_GT(run_child({"yes"}, "", kAmple).processor_time, 0s);
  EXPECT_GT(run_child({"cat"}, std::string(4 << 20, 'x'), kAmple).processor_time, 0s);
}

TEST(ChildProcess, HasTheKernelsLimitsOnceItsInputEnds) {
  EXPECT_THAT(run_child({"cat", "-", "/proc/self/limits"}, "", kAmple).output,
              testing::ContainsRegex("cpu time +30 +30 .*core file size +0 +0 .*address space +268435456 "));
}

TEST(ChildProcess, InheritsNoDescriptorOrVariableAndHasNoShell) {
  const int inheritable = ::open("/dev/null", O_RDONLY);
  // The fourth is the folder being listed.
  EXPECT_EQ(run_child({"ls", "/proc/self/fd"}, "", kAmple).output, "0\n1\n2\n3\n");
  ::close(inheritable);
  EXPECT_EQ(run_child({"env"}, "", kAmple).output, "");
  EXPECT_EQ(run_child({"echo", "$0; *"}, "", kAmple).output, "$0; *\n");
}

}  // namespace
}  // namespace idlens::ocr
