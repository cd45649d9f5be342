#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace idlens::server::mcp {

/// Cuts what a descriptor gives into lines, in bounded memory. One thread at a time.
class LineReader {
 public:
  enum class Event : std::uint8_t { kLine, kLineTooLong, kNothingYet, kEnd };
  struct Step {
    Event event;
    std::string line{};
  };

  LineReader(int descriptor, std::size_t max_line_bytes)
      : descriptor_(descriptor), max_bytes_(max_line_bytes) {}

  /// The last line needs no newline.
  Step next(std::chrono::milliseconds patience);

 private:
  Step finish_line();

  int descriptor_;
  std::size_t max_bytes_;
  std::string unread_;
  std::string line_;
  bool is_too_long_ = false;
};

}  // namespace idlens::server::mcp
