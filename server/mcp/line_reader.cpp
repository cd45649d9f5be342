#include "server/mcp/line_reader.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace idlens::server::mcp {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{64} << 10;

}  // namespace

LineReader::LineReader(int descriptor, std::size_t max_line_bytes)
    : descriptor_(descriptor), max_bytes_(max_line_bytes) {
  buffer_.reserve(max_line_bytes + kChunkBytes);
}

LineReader::Step LineReader::finish_line(std::size_t end) {
  const std::string_view line = std::string_view(buffer_).substr(line_start_, end - line_start_);
  line_start_ = searched_ = std::min(end + 1, buffer_.size());
  if (std::exchange(is_too_long_, false) || line.size() > max_bytes_) return {Event::kLineTooLong};
  return {Event::kLine, line};
}

LineReader::Step LineReader::next(std::chrono::milliseconds patience) {
  if (searched_ == buffer_.size()) {
    buffer_.erase(0, std::exchange(line_start_, 0));
    is_too_long_ = is_too_long_ || buffer_.size() > max_bytes_;
    if (is_too_long_) buffer_.clear();
    searched_ = buffer_.size();

    pollfd watched{descriptor_, POLLIN, 0};
    if (::poll(&watched, 1, static_cast<int>(patience.count())) <= 0) return {Event::kNothingYet};
    buffer_.resize(searched_ + kChunkBytes);
    const ssize_t count = ::read(descriptor_, &buffer_[searched_], kChunkBytes);
    const bool has_ended = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    buffer_.resize(searched_ + std::max<ssize_t>(count, 0));
    if (has_ended) return buffer_.empty() && !is_too_long_ ? Step{Event::kEnd} : finish_line(buffer_.size());
  }
  const std::size_t newline = buffer_.find('\n', std::exchange(searched_, buffer_.size()));
  return newline == std::string::npos ? Step{Event::kNothingYet} : finish_line(newline);
}

}  // namespace idlens::server::mcp
