#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "server/http/limits.h"
#include "server/http/transport.h"

namespace idlens::server::http {

/// When a transfer that keeps to a pace must next have made progress.
class Deadline {
 public:
  explicit Deadline(const Pace& pace);
  explicit Deadline(std::chrono::milliseconds time) : Deadline(Pace{.lag = time, .longest = time}) {}

  void credit(std::size_t bytes);
  /// For time that the server has taken, and not the client.
  void postpone(std::chrono::steady_clock::duration time);
  [[nodiscard]] std::chrono::milliseconds time_left() const;

 private:
  Pace pace_;
  std::chrono::steady_clock::time_point next_;
  std::chrono::steady_clock::time_point last_;
};

enum class LineFault : std::uint8_t { kMalformed, kTooLong, kUnfinished };

/// A connection that reads only what it has been allowed, and never waits past a deadline. One thread at a
/// time, but any may interrupt it.
class MeteredStream {
 public:
  /// The socket must be non-blocking. It is not owned.
  explicit MeteredStream(int socket) : transport_(socket) {}
  MeteredStream(const MeteredStream&) = delete;
  MeteredStream& operator=(const MeteredStream&) = delete;
  ~MeteredStream() { transport_.end_sending(); }

  [[nodiscard]] const Transport& transport() const { return transport_; }
  [[nodiscard]] bool shake_hands(SSL_CTX& context, Deadline deadline);

  /// Replaces what was left of the last allowance.
  void allow(std::size_t bytes, const Deadline& deadline);
  [[nodiscard]] std::size_t allowance() const { return allowance_; }
  [[nodiscard]] Deadline& deadline() { return deadline_; }
  /// Makes the read or write that is waiting give up.
  void interrupt() { is_interrupted_ = true; }

  /// Whether a byte has been received already, so that poll() would not tell of it.
  [[nodiscard]] bool has_buffered() const { return begin_ < end_ || transport_.has_pending(); }
  /// Waits for a byte, and leaves it unread.
  [[nodiscard]] bool await_byte() { return fill(deadline_); }
  /// Gives 0 at the end of the allowance, of the time or of the connection.
  std::size_t read(char* destination, std::size_t size);
  /// A line that ends in CR LF, which is left off, and holds no other control character than the tab.
  std::variant<std::string, LineFault> read_line(std::size_t longest);
  [[nodiscard]] bool write(std::string_view bytes, Deadline deadline);

  /// Returns true as soon as the client has closed its side, and false after `time`.
  [[nodiscard]] bool wait_for_hangup(std::chrono::milliseconds time);
  /// Ends our side, then drops what the client still sends, within the allowance. Closing at once would
  /// reset the connection, and a client that is still uploading would never see why it was refused.
  void linger();

 private:
  template <typename Transfer>
  std::size_t persist(Deadline& deadline, Transfer transfer);
  bool fill(Deadline& deadline);

  Transport transport_;
  std::atomic<bool> is_interrupted_ = false;
  bool has_ended_ = false;
  std::size_t allowance_ = 0;
  Deadline deadline_{std::chrono::milliseconds::zero()};
  std::array<char, 4096> buffer_{};
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace idlens::server::http
