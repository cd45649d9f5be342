#include "server/mcp/line_reader.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace idlens::server::mcp {

LineReader::Step LineReader::finish_line() {
  return {std::exchange(is_too_long_, false) ? Event::kLineTooLong : Event::kLine, std::exchange(line_, {})};
}

LineReader::Step LineReader::next(std::chrono::milliseconds patience) {
  constexpr std::size_t kChunkBytes = std::size_t{64} << 10;
  if (unread_.empty()) {
    pollfd watched{descriptor_, POLLIN, 0};
    if (::poll(&watched, 1, static_cast<int>(patience.count())) <= 0) return {Event::kNothingYet};
    unread_.resize(kChunkBytes);
    const ssize_t count = ::read(descriptor_, unread_.data(), unread_.size());
    const bool has_ended = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
    unread_.resize(std::max<ssize_t>(count, 0));
    if (has_ended) return line_.empty() && !is_too_long_ ? Step{Event::kEnd} : finish_line();
  }
  const std::size_t newline = unread_.find('\n');
  const std::size_t length = std::min(newline, unread_.size());
  is_too_long_ = is_too_long_ || line_.size() + length > max_bytes_;
  if (is_too_long_) {
    std::string().swap(line_);
  } else {
    line_.append(unread_, 0, length);
  }
  unread_.erase(0, length + 1);
  return newline == std::string::npos ? Step{Event::kNothingYet} : finish_line();
}

}  // namespace idlens::server::mcp
