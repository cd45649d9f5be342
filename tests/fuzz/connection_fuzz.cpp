// What a client sends on one connection. The first byte picks the limits, and each 0xFF stands for 5,000
// bytes, so that short inputs reach them.
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "server/http/guarded_server.h"
#include "tests/fuzz/fuzz.h"

namespace idlens::fuzz {
namespace {

using namespace server::http;

constexpr std::size_t kLongestSent = 100'000;
constexpr std::size_t kReadAhead = 4096;

/// A server that notes what it admits.
struct Subject {
  explicit Subject(const Limits& given)
      : limits(given),
        server(
            given,
            {.gate = [this](const httplib::Request&) -> Responder {
               return [this](auto&, std::string body, auto&, auto&) { bodies.push_back(std::move(body)); };
             },
             .word_refusal = [this](auto&, auto&) { ++refusals; },
             .on_start = [this] { ++starts; },
             .on_answer =
                 [this](auto&, const httplib::Response& response) { statuses.push_back(response.status); }}) {
  }

  Limits limits;
  GuardedServer server;
  std::vector<std::string> bodies;
  std::vector<int> statuses;
  std::size_t starts = 0;
  std::size_t refusals = 0;
};

/// Frames a request as a lenient proxy would, which must agree with the guard on all that the guard admits.
std::string take_body(std::string_view& text) {
  const auto take_line = [&] {
    REQUIRE(text.find('\n') != std::string_view::npos);
    std::string line(take_until('\n', text));
    std::erase_if(line, [](unsigned char byte) { return byte <= ' '; });
    std::ranges::transform(line, line.begin(), [](unsigned char byte) { return std::tolower(byte); });
    return line;
  };
  std::string body;
  const auto take_bytes = [&](std::size_t count) {
    REQUIRE(count <= text.size());
    body += text.substr(0, count);
    text.remove_prefix(count);
  };
  while (take_line().empty()) continue;
  std::optional<std::size_t> length;
  bool is_chunked = false;
  for (std::string line; !(line = take_line()).empty();) {
    const bool gives_length = line.starts_with("content-length:");
    if (!gives_length && !line.starts_with("transfer-encoding:")) continue;
    REQUIRE(!length && !is_chunked);
    is_chunked = !gives_length;
    if (gives_length) length = std::strtoull(line.c_str() + line.find(':') + 1, nullptr, 10);
  }
  take_bytes(length.value_or(0));
  if (!is_chunked) return body;
  while (const std::size_t size = std::strtoull(take_line().c_str(), nullptr, 16)) {
    take_bytes(size);
    REQUIRE(take_line().empty());
  }
  while (!take_line().empty()) continue;
  return body;
}

/// Gives how many bytes the server has read.
std::size_t serve(Subject& subject, const std::string& sent) {
  std::array<int, 2> ends{};
  REQUIRE(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0);
  const storage::FileDescriptor client(ends[0]);
  const storage::FileDescriptor served(ends[1]);
  REQUIRE(::send(client.get(), sent.data(), sent.size(), 0) == std::ssize(sent));
  ::shutdown(client.get(), SHUT_WR);
  subject.bodies.clear();
  subject.statuses.clear();
  subject.starts = subject.refusals = 0;
  subject.server.serve(served.get());
  int unread = 0;
  REQUIRE(::ioctl(served.get(), FIONREAD, &unread) == 0);
  return sent.size() - unread;
}

}  // namespace

void test_input(std::string_view input) {
  static Subject tight({.header_bytes = 256, .body_bytes = 512, .upload_bytes = 32});
  static Subject roomy({.header_bytes = 16'000, .body_bytes = 40'000, .upload_bytes = 20'000});
  if (input.empty()) return;
  Subject& subject = input.front() % 2 == 0 ? tight : roomy;
  std::string sent;
  for (const char byte : input.substr(1, 2048)) {
    const bool is_run = byte == '\xFF' && sent.size() < kLongestSent;
    sent.append(is_run ? 5000 : 1, is_run ? static_cast<char>('a' + sent.size() % 6) : byte);
  }
  const std::size_t read = serve(subject, sent);

  // Each request has one answer, and only the last can be a refusal.
  REQUIRE(subject.statuses.size() == subject.starts);
  REQUIRE(subject.refusals <= 1 && subject.bodies.size() + subject.refusals == subject.starts);
  std::string_view rest = sent;
  for (std::size_t index = 0; index < subject.bodies.size(); ++index) {
    REQUIRE(subject.statuses[index] == 200);
    REQUIRE(subject.bodies[index].size() <= subject.limits.body_bytes);
    REQUIRE(subject.bodies[index] == take_body(rest));
  }
  REQUIRE(subject.refusals == 0 || (subject.statuses.back() >= 400 && subject.statuses.back() < 500));
  // Beyond what it admitted: a head, a body with its framing, trailers, and what it drops before it closes.
  const std::size_t admitted = sent.size() - rest.size();
  REQUIRE(read <= admitted + 2 * subject.limits.header_bytes + 6 * subject.limits.body_bytes + kReadAhead);
}

}  // namespace idlens::fuzz
