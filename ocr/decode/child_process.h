// Another program run on bytes in memory, under limits.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace idlens::ocr {

struct ChildLimits {
  std::chrono::steady_clock::duration time;
  std::chrono::seconds processor_time;  ///< The kernel's limit, which holds even if we are killed first.
  std::size_t memory_bytes;
  std::size_t output_bytes;
  /// Of its own pages. These are watched, since a program that is refused memory may go on without it.
  std::size_t resident_bytes = memory_bytes;
};

struct ChildResult {
  enum class Ending : std::uint8_t {
    kSucceeded,
    kFailed,
    kNotInstalled,
    kOutgrown,  ///< It passed resident_bytes.
    kStopped,   ///< It passed another limit or crashed, as a program does when it is refused memory.
  };
  Ending ending;
  std::string output;
  std::chrono::microseconds processor_time{};
};

/// Finds the program on PATH and runs it with no shell, no environment and none of our descriptors. The
/// input is its standard input, and touches no file. Any number of threads may call this at once.
/// Throws std::system_error when the system has no descriptor or process left.
ChildResult run_child(std::vector<std::string> command, std::string_view input, const ChildLimits& limits);

}  // namespace idlens::ocr
