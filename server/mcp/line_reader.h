#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace idlens::server::mcp {

/// Cuts what a descriptor gives into lines, in bounded memory. One thread at a time.
class LineReader {
 public:
  enum class Event : std::uint8_t { kLine, kLineTooLong, kNothingYet, kEnd };
  struct Step {
    Event event;
    std::string_view line{};  ///< Good until the next step.
  };

  LineReader(int descriptor, std::size_t max_line_bytes);

  /// The last line needs no newline.
  Step next(std::chrono::milliseconds patience);

 private:
  Step finish_line(std::size_t end);

  int descriptor_;
  std::size_t max_bytes_;
  /// Never moved, and used for every line: growing it afresh would take longer than reading a photo does.
  std::string buffer_;
  std::size_t line_start_ = 0;
  std::size_t searched_ = 0;
  bool is_too_long_ = false;
};

}  // namespace idlens::server::mcp
