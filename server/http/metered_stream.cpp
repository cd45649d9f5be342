#include "server/http/metered_stream.h"

#include <poll.h>

#include <algorithm>

namespace idlens::server::http {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

/// How soon a wait notices that it was interrupted.
constexpr milliseconds kLongestPoll{250};

bool is_control(unsigned char byte) { return (byte < ' ' && byte != '\t') || byte == 0x7F; }

}  // namespace

Deadline::Deadline(const Pace& pace)
    : pace_(pace), next_(steady_clock::now() + pace.lag), last_(next_ - pace.lag + pace.longest) {}

void Deadline::credit(std::size_t bytes) {
  const std::chrono::microseconds earned(bytes * std::micro::den / pace_.bytes_per_second);
  next_ = std::min(next_ + earned, steady_clock::now() + pace_.lag);
}

void Deadline::postpone(steady_clock::duration time) { next_ += time; }

milliseconds Deadline::time_left() const {
  return std::max(std::chrono::ceil<milliseconds>(std::min(next_, last_) - steady_clock::now()), {});
}

/// Tries once whatever the time, and again until it moves a byte.
template <typename Transfer>
std::size_t MeteredStream::persist(Deadline& deadline, Transfer transfer) {
  for (;;) {
    const Attempt attempt = transfer();
    if (attempt.bytes > 0) {
      deadline.credit(attempt.bytes);
      return attempt.bytes;
    }
    has_ended_ = has_ended_ || attempt.awaits == 0;
    const milliseconds left = deadline.time_left();
    if (attempt.awaits == 0 || left.count() == 0 || is_interrupted_) return 0;
    pollfd watched{transport_.socket(), attempt.awaits, 0};
    ::poll(&watched, 1, static_cast<int>(std::min(left, kLongestPoll).count()));
  }
}

bool MeteredStream::shake_hands(SSL_CTX& context, Deadline deadline) {
  return persist(deadline, [&] { return transport_.shake_hands(context); }) > 0;
}

void MeteredStream::allow(std::size_t bytes, const Deadline& deadline) {
  allowance_ = bytes;
  deadline_ = deadline;
  is_interrupted_ = false;
}

bool MeteredStream::fill(Deadline& deadline) {
  if (begin_ < end_) return true;
  begin_ = 0;
  end_ = persist(deadline, [&] { return transport_.receive(buffer_.data(), buffer_.size()); });
  return end_ > 0;
}

std::size_t MeteredStream::read(char* destination, std::size_t size) {
  size = std::min(size, allowance_);
  if (size == 0 || (begin_ == end_ && deadline_.time_left().count() == 0)) return 0;
  if (begin_ == end_ && size >= buffer_.size()) {
    size = persist(deadline_, [&] { return transport_.receive(destination, size); });
  } else {
    if (!fill(deadline_)) return 0;
    size = std::min(size, end_ - begin_);
    std::copy_n(buffer_.data() + begin_, size, destination);
    begin_ += size;
  }
  allowance_ -= size;
  return size;
}

std::variant<std::string, LineFault> MeteredStream::read_line(std::size_t longest) {
  std::string line;
  for (bool is_ending = false;;) {
    char byte = 0;
    if (allowance_ == 0 || line.size() > longest) return LineFault::kTooLong;
    if (read(&byte, 1) == 0) return LineFault::kUnfinished;
    if (is_ending && byte == '\n') return line;
    if (is_ending || (is_control(byte) && byte != '\r')) return LineFault::kMalformed;
    is_ending = byte == '\r';
    if (!is_ending) line += byte;
  }
}

bool MeteredStream::write(std::string_view bytes, Deadline deadline) {
  is_interrupted_ = false;
  while (!bytes.empty()) {
    const std::size_t sent = persist(deadline, [&] { return transport_.send(bytes); });
    bytes.remove_prefix(sent);
    if (sent == 0 || (!bytes.empty() && deadline.time_left().count() == 0)) return false;
  }
  return true;
}

bool MeteredStream::wait_for_hangup(milliseconds time) {
  // In TLS a client may hang up with an alert alone, which only reading finds.
  Deadline deadline(time);
  if (!fill(deadline) && has_ended_) return true;
  pollfd watched{transport_.socket(), POLLRDHUP, 0};
  return ::poll(&watched, 1, static_cast<int>(deadline.time_left().count())) > 0;
}

void MeteredStream::linger() {
  transport_.end_sending();
  std::array<char, 16384> dropped;
  while (read(dropped.data(), dropped.size()) > 0) continue;
}

}  // namespace idlens::server::http
