#pragma once

#include <httplib.h>

#include <array>
#include <chrono>
#include <string>

namespace idlens::server::http {

/// A socket that reads only what it has been allowed, and never waits past a deadline. It does not own the
/// socket. One thread at a time.
class MeteredStream final : public httplib::Stream {
 public:
  MeteredStream(socket_t socket, std::chrono::milliseconds write_time)
      : socket_(socket), write_time_(write_time) {}

  /// Replaces what was left of the last allowance.
  void allow(std::size_t bytes, std::chrono::milliseconds time);
  [[nodiscard]] std::size_t allowance() const { return allowance_; }
  [[nodiscard]] bool is_past_deadline() const { return std::chrono::steady_clock::now() >= deadline_; }
  /// Whether the start of a further request has been received already.
  [[nodiscard]] bool has_buffered() const { return begin_ < end_; }

  /// Ends our side, then drops what the client still sends, within the allowance. Closing at once would
  /// reset the connection, and a client that is still uploading would never see why it was refused.
  void linger();

  /// Returns true as soon as the client has closed its side, and false after `time`.
  [[nodiscard]] bool wait_for_hangup(std::chrono::milliseconds time) const;
  /// The next write waits for the one after it, so that the client wakes once for both.
  void join_next_writes() { is_more_coming_ = true; }
  void drop_writes(bool drop) { drops_writes_ = drop; }

  ssize_t read(char* destination, std::size_t size) override;
  ssize_t write(const char* source, std::size_t size) override;
  [[nodiscard]] bool is_readable() const override { return true; }
  [[nodiscard]] bool is_writable() const override { return true; }
  [[nodiscard]] socket_t socket() const override { return socket_; }
  void get_remote_ip_and_port(std::string& ip, int& /*port*/) const override;
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}

 private:
  ssize_t receive(char* destination, std::size_t size);

  socket_t socket_;
  std::chrono::milliseconds write_time_;
  bool drops_writes_ = false;
  bool is_more_coming_ = false;
  std::size_t allowance_ = 0;
  std::chrono::steady_clock::time_point deadline_;
  // httplib reads headers a byte at a time.
  std::array<char, 4096> buffer_{};
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace idlens::server::http
