// The limits that take too long to reach at their real values. tests/e2e has the rest.
#include "server/http/guarded_server.h"

#include <gmock/gmock.h>
#include <poll.h>

#include <thread>

#include "storage/file_descriptor.h"

namespace idlens::server::http {
namespace {

using namespace std::chrono_literals;
using storage::FileDescriptor;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::string_view kLargeUpload =
    "POST /echo HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 60000\r\n\r\n";
constexpr std::string_view kSmallRequest =
    "POST /echo HTTP/1.1\r\nConnection: close\r\nContent-Length: 2\r\n\r\nhi";

class GuardedServerTest : public ::testing::Test {
 protected:
  ~GuardedServerTest() override { server_->stop_listening(); }

  void start(const Limits& limits) {
    const Responder echo = [](const httplib::Request&, const std::string& body, Peer&,
                              httplib::Response& response) { response.set_content(body, "text/plain"); };
    server_.emplace(limits, Callbacks{[echo](const httplib::Request&) { return echo; },
                                      [](const Refusal& refusal, httplib::Response& response) {
                                        response.set_content(refusal.message, "text/plain");
                                      }});
    const std::string url = std::get<std::string>(server_->bind("127.0.0.1", 0));
    port_ = std::stoi(url.substr(url.rfind(':') + 1));
    listener_ = std::jthread([this] { server_->listen_after_bind(); });
  }

  [[nodiscard]] FileDescriptor connect_and_send(std::string_view bytes) const {
    FileDescriptor client(::socket(AF_INET, SOCK_STREAM, 0));
    const sockaddr_in address{AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(::connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    ::send(client.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    return client;
  }

  /// With MSG_WAITALL, everything until the server closes. With 0, the next piece.
  static std::string receive(const FileDescriptor& client, int flags = MSG_WAITALL) {
    std::string text(4096, '\0');
    text.resize(std::max<ssize_t>(0, ::recv(client.get(), text.data(), text.size(), flags)));
    return text;
  }

  /// Never pauses for long, so only a deadline on the whole can stop it.
  static std::string drip_until_answered(const FileDescriptor& client) {
    for (pollfd answer{client.get(), POLLIN, 0}; ::poll(&answer, 1, 10) == 0;) {
      ::send(client.get(), "x", 1, MSG_NOSIGNAL);
    }
    return receive(client);
  }

 private:
  std::optional<GuardedServer> server_;
  int port_ = 0;
  std::jthread listener_;
};

TEST_F(GuardedServerTest, DrippedHeadersMeetTheDeadline) {
  start({.header_time = 100ms});
  EXPECT_THAT(drip_until_answered(connect_and_send("POST /echo HTTP/1.1\r\nA: ")),
              StartsWith("HTTP/1.1 408"));
}

TEST_F(GuardedServerTest, ADrippedBodyMeetsTheDeadline) {
  start({.body_time = 300ms});
  EXPECT_THAT(drip_until_answered(connect_and_send("POST /echo HTTP/1.1\r\nContent-Length: 9999\r\n\r\n")),
              StartsWith("HTTP/1.1 408"));
}

TEST_F(GuardedServerTest, AnIdleConnectionIsClosed) {
  start({.idle = 20ms});
  EXPECT_EQ(receive(connect_and_send("")), "");
}

TEST_F(GuardedServerTest, PipelinedRequestsAreAnsweredInTurn) {
  start({});
  const std::string first = "POST /echo HTTP/1.1\r\nContent-Length: 3\r\n\r\none";
  EXPECT_THAT(receive(connect_and_send(first + std::string(kSmallRequest))),
              ::testing::MatchesRegex("HTTP/1.1 200.*oneHTTP/1.1 200.*hi"));
}

TEST_F(GuardedServerTest, LargeBodiesShareABudgetThatSmallOnesDoNotNeed) {
  start({.body_bytes = 100'000, .queue_time = 50ms});
  const FileDescriptor holder = connect_and_send(kLargeUpload);
  ASSERT_THAT(receive(holder, 0), StartsWith("HTTP/1.1 100"));

  const std::string refusal = receive(connect_and_send(kLargeUpload));
  EXPECT_THAT(refusal, StartsWith("HTTP/1.1 503"));
  EXPECT_THAT(refusal, HasSubstr("Retry-After: 1"));
  EXPECT_THAT(receive(connect_and_send(kSmallRequest)), StartsWith("HTTP/1.1 200"));
}

TEST_F(GuardedServerTest, AnAbandonedUploadGivesItsShareBack) {
  start({.body_bytes = 100'000});
  for (int i = 0; i < 3; ++i)
    EXPECT_THAT(receive(connect_and_send(kLargeUpload), 0), StartsWith("HTTP/1.1 100"));
}

TEST_F(GuardedServerTest, AConnectionOverTheLimitIsRefusedWhenAllOthersAreAtWork) {
  start({.connections = 1});
  const FileDescriptor working = connect_and_send(kLargeUpload);
  ASSERT_THAT(receive(working, 0), StartsWith("HTTP/1.1 100"));
  EXPECT_THAT(receive(connect_and_send("")), StartsWith("HTTP/1.1 503"));
}

}  // namespace
}  // namespace idlens::server::http
